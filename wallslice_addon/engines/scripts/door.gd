extends Node3D
## A door. Call open(), close() or toggle(), or set is_open. Each child is a leaf, with its origin on the hinge.

signal toggled(is_open: bool)

## Between the leaves when they stand open, in metres.
@export var width := 1.0
@export var seconds := 0.4
@export var is_open := false:
	set(value):
		var has_changed := value != is_open
		is_open = value
		if has_changed and is_node_ready():
			set_physics_process(true)
			toggled.emit(is_open)

var _share := 0.0  # of the way open


func _ready() -> void:
	_share = float(is_open)


func open() -> void:
	is_open = true


func close() -> void:
	is_open = false


func toggle() -> void:
	is_open = not is_open


func _physics_process(delta: float) -> void:
	_share = move_toward(_share, float(is_open), delta / maxf(seconds, delta))
	for leaf in get_children():
		if leaf.has_meta("swing"):
			leaf.rotation.y = leaf.get_meta("shut") + leaf.get_meta("swing") * smoothstep(0.0, 1.0, _share)
	set_physics_process(_share != float(is_open))
