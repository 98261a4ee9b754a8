/* Cloth, in table coordinates. */
GLSL(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

uniform vec2 uv_scale;

out vec3 v_world;
out vec3 v_normal;
out vec2 v_uv;

void main() {
    v_world = position;
    v_normal = normal;
    v_uv = uv * uv_scale;
    gl_Position = to_screen * vec4(position, 1.0);
}
)
