# Saves what Godot draws of each scene among the arguments: 8 x 8 metres from above, with no light but its own.
# A scene whose name has "sunny" after it gets a low sun.
extends SceneTree


func _initialize():
	for argument in OS.get_cmdline_user_args():
		var view = SubViewport.new()
		view.size = Vector2i(256, 256)
		view.own_world_3d = true
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		var camera = Camera3D.new()
		camera.set_orthogonal(8, 1, 20)
		camera.position = Vector3(4, 10, 4)
		camera.rotation_degrees.x = -90
		camera.environment = Environment.new()
		camera.environment.background_mode = Environment.BG_COLOR
		view.add_child(camera)
		var path = argument.trim_suffix(" sunny")
		view.add_child(load(path).instantiate())
		if path != argument:
			var sun = DirectionalLight3D.new()
			sun.rotation_degrees = Vector3(-40, 30, 0)
			view.add_child(sun)
		root.add_child(view)
		for frame in 4:
			await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png(path.get_basename() + ".png")
		view.queue_free()
	quit()
