extends CharacterBody3D
## Walks through the level. It reads keys directly, so the project needs no input map.

const TURN_PER_PIXEL := 0.0025
const TURN_PER_SECOND := 2.2
const RUNNING := 2.0
const LAMPS_IN_VIEW := 32  # the most that the Compatibility renderer draws

@export var speed := 3.5
@export var jump_height := 0.8
## Doors open when it comes this near.
@export var reach := 2.0
## Below this it has fallen off the level, and starts again.
@export var lowest := -10.0

@onready var _start := transform
@onready var _eyes: Camera3D = $Eyes
@onready var _overview: Camera3D = $"../Camera"
@onready var _lamps := get_parent().find_children("*", "OmniLight3D", true, false)
@onready var _doors := get_tree().get_nodes_in_group("doors")
var _near := []


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.relative.x * TURN_PER_PIXEL)
		_eyes.rotation.x = clampf(_eyes.rotation.x - event.relative.y * TURN_PER_PIXEL, -1.5, 1.5)
	elif event is InputEventMouseButton and event.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventKey and event.pressed and not event.echo:
		match event.physical_keycode:
			KEY_ESCAPE:
				Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
			KEY_TAB:
				(_overview if _eyes.current else _eyes).make_current()
				for ceiling in get_parent().find_children("ceiling*", "GeometryInstance3D", true, false):
					ceiling.visible = _eyes.current
			KEY_E:
				for door in _near:
					door.toggle()


func _physics_process(delta: float) -> void:
	rotate_y(_axis(KEY_RIGHT, KEY_LEFT) * TURN_PER_SECOND * delta)
	var wish := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S) + _axis(KEY_UP, KEY_DOWN)).normalized()
	var pace := basis * wish * speed * (RUNNING if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0)
	velocity = Vector3(pace.x, velocity.y, pace.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = sqrt(2.0 * get_gravity().length() * jump_height)
	move_and_slide()
	if position.y < lowest or Input.is_physical_key_pressed(KEY_R):
		transform = _start
		velocity = Vector3.ZERO
	if Engine.get_physics_frames() % 6 == 0:
		_open_doors()
		_light_nearest_lamps()


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _open_doors() -> void:
	var near := _doors.filter(func(door: Node3D) -> bool: return _distance(door) < reach + door.width / 2)
	for door in near:
		if door not in _near:
			door.open()
	_near = near


func _light_nearest_lamps() -> void:
	if _lamps.size() > LAMPS_IN_VIEW:
		var distances := PackedFloat64Array(_lamps.map(_distance))
		distances.sort()
		for lamp: Node3D in _lamps:
			lamp.visible = _distance(lamp) < distances[LAMPS_IN_VIEW] or not _eyes.current


func _distance(node: Node3D) -> float:
	return global_position.distance_to(node.global_position)
