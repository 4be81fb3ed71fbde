# Plays scenes, and reports as JSON. The argument is a file that holds a list of questions, one for each scene.
extends SceneTree


func _initialize():
	var answers = []
	for question in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var level = load("res://levels/" + question.scene).instantiate()
		var map = root.find_world_3d().navigation_map
		NavigationServer3D.map_set_use_async_iterations(map, false)
		for region in level.find_children("*", "NavigationRegion3D"):
			NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
		root.add_child(level)
		await frames(6)
		if question.has("call"):
			call_group("doors", question.call)
			await frames(30)
		var answer = {"ends": [], "heights": []}
		for pair in question.get("paths", []):
			var path = NavigationServer3D.map_get_path(map, vector(pair[0]), vector(pair[1]), true)
			answer.ends.append(list(path[-1]) if path else null)
		for point in question.get("rays", []):
			var ray = PhysicsRayQueryParameters3D.create(vector(point[0]), vector(point[1]))
			answer.heights.append(list(level.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.ZERO)))
		if question.has("goal"):
			answer.merge(await walk(level, vector(question.goal)))
		if question.has("picture"):
			if question.get("from_above"):
				press(KEY_TAB, true)
			level.get_node("Help").hide()
			for frame in 3:
				await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png("res://" + question.picture)
		answers.append(answer)
		level.free()
	print("ANSWERS ", JSON.stringify(answers))
	quit()


# An agent steers the preview's own walker, which moves because W is held.
func walk(level, goal):
	var walker = level.get_node("Walker")
	var doors = get_nodes_in_group("doors")
	var answer = {"trail": [], "were_open": doors.map(func(door): return door.is_open)}
	var agent = NavigationAgent3D.new()
	agent.path_desired_distance = 0.12
	agent.target_desired_distance = 0.2
	walker.add_child(agent)
	agent.target_position = goal
	press(KEY_W, true)
	for frame in 1500:
		answer.trail.append(list(walker.position))
		var way = agent.get_next_path_position() - walker.position
		if agent.is_navigation_finished():
			break
		walker.rotation.y = atan2(-way.x, -way.z)
		await physics_frame
	press(KEY_W, false)
	answer["are_open"] = doors.map(func(door): return door.is_open)
	return answer


func press(key, is_down):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func frames(count):
	for frame in count:
		await physics_frame


func vector(numbers):
	return Vector3(numbers[0], numbers[1], numbers[2])


func list(point):
	return [point.x, point.y, point.z]
