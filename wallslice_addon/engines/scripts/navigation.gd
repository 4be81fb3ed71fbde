extends NavigationRegion3D
## Godot takes corners that are near each other for one, which would close the diagonal gaps.

## Corners further apart than this, in metres, stay apart.
@export var finest := 0.001


func _enter_tree() -> void:
	var map := get_world_3d().navigation_map
	var share := finest / NavigationServer3D.map_get_cell_size(map)
	if share < NavigationServer3D.map_get_merge_rasterizer_cell_scale(map):
		NavigationServer3D.map_set_merge_rasterizer_cell_scale(map, share)
