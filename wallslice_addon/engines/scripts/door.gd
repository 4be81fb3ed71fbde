extends AnimatableBody3D
## One leaf of a door, with its origin on the hinge. Call open(), close() or toggle(), or set is_open.

signal moved(is_open: bool)

## Its turn about the vertical when it is shut and when it is open, in radians.
@export var shut_angle := 0.0
@export var open_angle := 0.0
@export var seconds := 0.4
@export var is_open := false:
	set(value):
		var has_changed := value != is_open
		is_open = value
		if has_changed and is_node_ready():
			set_physics_process(true)
			moved.emit(is_open)


func open() -> void:
	is_open = true


func close() -> void:
	is_open = false


func toggle() -> void:
	is_open = not is_open


func _physics_process(delta: float) -> void:
	var goal := open_angle if is_open else shut_angle
	var step := absf(open_angle - shut_angle) * delta / maxf(seconds, delta)
	set_physics_process(absf(angle_difference(rotation.y, goal)) > step)
	rotation.y = rotate_toward(rotation.y, goal, step)
