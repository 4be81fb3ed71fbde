# Reports, as JSON, what Godot makes of an export. The arguments are the scene and a file of questions.
extends SceneTree


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	var level = load(arguments[0]).instantiate()
	root.add_child(level)
	for frame in 3:
		await physics_frame
	var questions = JSON.parse_string(FileAccess.get_file_as_string(arguments[1]))
	var answers = await (flat(level, questions) if level is Node2D else solid(level, questions))
	answers["markers"] = {}
	for marker in level.get_node("Markers").get_children() if level.has_node("Markers") else []:
		answers["markers"][marker.get_groups()[0]] = var_to_str(marker.position)
	print("ANSWERS ", JSON.stringify(answers))
	quit()


func solid(level, questions):
	var space = level.get_world_3d().direct_space_state
	var heights = []
	for point in questions.points:
		var ray = PhysicsRayQueryParameters3D.create(Vector3(point[0], 5, point[1]), Vector3(point[0], -5, point[1]))
		var hit = space.intersect_ray(ray)
		heights.append(hit.position.y if hit else null)
	var arrived = []
	for walk in questions.walks:
		var body = CharacterBody3D.new()
		var shape = CollisionShape3D.new()
		shape.shape = CapsuleShape3D.new()
		shape.shape.radius = walk.radius
		shape.shape.height = 1.6
		body.add_child(shape)
		body.position = Vector3(walk.start[0], 0.9, walk.start[1])
		root.add_child(body)
		arrived.append(body.move_and_collide(Vector3(walk.step[0], 0, walk.step[1])) == null)
		body.free()
	var triangles = []
	var textured = true
	var looks = {}
	for node in level.find_children("*", "", true, false):
		var placed = meshes_in(node)
		for index in range(0, placed.size(), 2):
			for point in placed[index] * placed[index + 1].get_faces():
				triangles.append([point.x, -point.z, point.y])
			textured = textured and placed[index + 1].surface_get_material(0).albedo_texture != null
			for surface in placed[index + 1].get_surface_count():
				var material = placed[index + 1].surface_get_material(surface)
				if material and not looks.has(material.resource_name):
					looks[material.resource_name] = look(material)
	var nodes = {}
	for node in level.find_children("*", "", true, false):
		nodes[node.name] = node.get_class()
	return {"heights": heights, "arrived": arrived, "triangles": triangles, "textured": textured, "looks": looks, "nodes": nodes}


# A transform and a mesh for each. Without a window, only the buffer holds those of a MultiMesh.
func meshes_in(node):
	if node is GridMap:
		return node.get_meshes()
	if node is MeshInstance3D:
		return [node.global_transform, node.mesh]
	var placed = []
	var buffer = node.multimesh.buffer if node is MultiMeshInstance3D else []
	for start in range(0, buffer.size(), 12):
		var columns = range(start, start + 4).map(func(n): return Vector3(buffer[n], buffer[n + 4], buffer[n + 8]))
		placed += [node.global_transform * Transform3D(columns[0], columns[1], columns[2], columns[3]), node.multimesh.mesh]
	return placed


func look(material):
	var pixel = material.albedo_texture.get_image().get_pixel(5, 5) if material.albedo_texture else Color.WHITE
	return {"color": (pixel * material.albedo_color).to_html(), "filter": material.texture_filter}


func flat(level, questions):
	var walls = level.find_child("Walls", true, false)
	var tile = walls.tile_set.tile_size.x
	var blocked = []
	for point in questions.points:
		var query = PhysicsPointQueryParameters2D.new()
		query.position = Vector2(point[0], point[1]) * tile
		blocked.append(not level.get_world_2d().direct_space_state.intersect_point(query).is_empty())
	var solver = TileMapLayer.new()
	solver.tile_set = walls.tile_set
	solver.set_cells_terrain_connect(walls.get_used_cells(), 0, 0, false)
	var different = walls.get_used_cells().filter(func(cell): return solver.get_cell_atlas_coords(cell) != walls.get_cell_atlas_coords(cell))
	solver.free()
	var data = walls.get_cell_tile_data(walls.get_used_cells()[0])
	var texture = walls.tile_set.get_source(walls.get_cell_source_id(walls.get_used_cells()[0])).texture
	return {
		"blocked": blocked,
		"cells": walls.get_used_cells().size(),
		"solved_differently": different.size(),
		"origins": [data.texture_origin.y, data.y_sort_origin, walls.y_sort_enabled],
		"normals": texture is CanvasTexture and texture.normal_texture != null,
	}
