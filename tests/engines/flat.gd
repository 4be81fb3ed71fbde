# Answers, as JSON, a file of questions about 2D exports. Each names a function below and a scene.
extends SceneTree


func _initialize():
	await process_frame
	var answers = {}
	var questions = JSON.parse_string(FileAccess.get_file_as_string("res://questions.json"))
	for title in questions:
		var question = questions[title]
		var view = SubViewport.new()
		view.transparent_bg = true
		var level = load("res://levels/" + question.scene).instantiate()
		view.add_child(level)
		root.add_child(view)
		answers[title] = await call(question.ask, view, level, question)
		view.free()
	print("ANSWERS ", JSON.stringify(answers))
	quit()


func vector(pair):
	return Vector2(pair[0], pair[1])


# From cells, east and south of the root, to pixels. It rests on Godot's own idea of where cells are.
func pixel(level, pair):
	return grid(level) * (vector(pair) - Vector2(0.5, 0.5))


func grid(level):
	var walls = level.get_node("Walls")
	var first = walls.map_to_local(Vector2i.ZERO)
	return Transform2D(walls.map_to_local(Vector2i.RIGHT) - first, walls.map_to_local(Vector2i.DOWN) - first, first)


func picture(view, level, question):
	view.size = Vector2i(vector(question.size))
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.canvas_transform = Transform2D(0, vector(question.root) - pixel(level, [0, 0]))
	if question.has("lamps"):
		var night = CanvasModulate.new()
		night.color = Color(0.2, 0.2, 0.2)
		view.add_child(night)
		for place in question.lamps:
			view.add_child(lamp(pixel(level, place)))
	for frame in 4:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png("res://" + question.file)


func lamp(place):
	var light = PointLight2D.new()
	light.texture = GradientTexture2D.new()
	light.texture.gradient = Gradient.new()
	light.texture.gradient.colors = [Color.WHITE, Color.BLACK]
	light.texture.fill = GradientTexture2D.FILL_RADIAL
	light.texture.fill_from = Vector2(0.5, 0.5)
	light.texture.fill_to = Vector2(1, 0.5)
	light.texture_scale = 8
	light.height = 48
	light.energy = 1.5
	light.shadow_enabled = true
	light.position = place
	return light


func ground(view, level, question):
	var map = view.world_2d.navigation_map
	var region = level.get_node("Navigation")
	while NavigationServer2D.map_get_iteration_id(map) == 0 or NavigationServer2D.map_get_closest_point_owner(map, Vector2.ZERO) != region.get_rid():
		await physics_frame
	for frame in 3:
		await physics_frame
	var blocked = []
	for point in question.points:
		var query = PhysicsPointQueryParameters2D.new()
		query.position = pixel(level, point)
		blocked.append(not view.world_2d.direct_space_state.intersect_point(query).is_empty())
	var paths = []
	for walk in question.walks:
		var path = NavigationServer2D.map_get_path(map, pixel(level, walk[0]), pixel(level, walk[1]), true)
		paths.append(Array(path).map(func(point): return in_cells(level, point)))
	var markers = {}
	for marker in level.get_node("Markers").get_children():
		markers[marker.get_groups()[0]] = in_cells(level, marker.position)
	return {"blocked": blocked, "paths": paths, "markers": markers}


func in_cells(level, point):
	var place = grid(level).affine_inverse() * point
	return [place.x + 0.5, place.y + 0.5]


# Each stroke paints cells with the terrain of the cell that it is "like".
func brush(_view, level, question):
	seed(1)
	var walls = level.get_node("Walls")
	var before = tiles(walls)
	for stroke in question.strokes:
		var like = walls.get_cell_tile_data(Vector2i(vector(stroke.like)))
		var cells = stroke.cells.map(func(pair): return Vector2i(vector(pair)))
		walls.set_cells_terrain_connect(cells, like.terrain_set, like.terrain, question.ignore_empty)
	return {"before": before, "after": tiles(walls)}


func tiles(layer):
	var found = []
	for cell in layer.get_used_cells():
		var source = layer.tile_set.get_source(layer.get_cell_source_id(cell))
		var coords = layer.get_cell_atlas_coords(cell)
		var number = coords.y * source.get_atlas_grid_size().x + coords.x
		found.append([cell.x, cell.y, source.resource_name, number, layer.get_cell_tile_data(cell).probability])
	return found
