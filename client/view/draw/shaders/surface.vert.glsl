/* Any mesh with a material. Diffuse light is worked out here, to spare a software renderer. */
GLSL(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 color;
layout(location = 4) in vec2 openness; /* ambient, direct */

uniform mat4 model;
uniform mat3 model_normal;
uniform vec3 tint;
uniform vec2 uv_scale;
uniform float shine;

out vec2 v_uv;
out vec3 v_ambient;
out vec3 v_direct;
out vec3 v_shadow;
out vec3 v_normal;
out vec3 v_to_eye;

void main() {
    vec3 world = (model * vec4(position, 1.0)).xyz;
    vec3 n = normalize(model_normal * normal);
    vec3 albedo = color * tint;
    /* The lamp is broad, so its light wraps a little past the edge of a round thing. */
    float facing = max(0.85 * dot(n, lamp) + 0.15, 0.0);
    v_uv = uv * uv_scale;
    v_ambient = albedo * (room_light(n) * openness.x + shine);
    v_direct = albedo * lamp_light(world) * facing * openness.y;
    if (SKETCH)
        v_ambient = encode(v_ambient + v_direct).rgb;
    v_shadow = shadow_point(GLOSSY ? world + n * shadow_lift : world);
    v_normal = n;
    v_to_eye = eye - world;
    gl_Position = to_screen * vec4(world, 1.0);
}
)
