/* With no shadow map: a mesh pressed onto the table's felt along the lamp's rays, in the colour of
 * felt that the lamp does not reach. */
GLSL(
layout(location = 0) in vec3 position;
layout(location = 5) in vec4 place;
layout(location = 6) in vec4 rotation;

uniform vec3 tint;
uniform vec2 felt_reach;

out vec3 v_ambient;

const float ABOVE_FELT = 0.0001;

void main() {
    vec3 world = place.xyz + rotate(rotation, position * place.w);
    vec2 ground = clamp(world.xz - lamp.xz / lamp.y * max(world.y, 0.0), -felt_reach, felt_reach);
    v_ambient = encode(tint * room_light(vec3(0.0, 1.0, 0.0))).rgb;
    gl_Position = to_screen * vec4(ground.x, ABOVE_FELT, ground.y, 1.0);
}
)
