extends NavigationRegion3D
## Godot takes corners that are near each other for one, which would close the diagonal gaps.

const FINEST := 0.01  # the least that it allows; of its usual cell, that is 2.5 mm


func _enter_tree() -> void:
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(get_world_3d().navigation_map, FINEST)
