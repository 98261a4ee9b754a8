/* Woven cloth, seen from either side. Some of the lamp's light comes through it. */
GLSL(
in vec3 v_world;
in vec3 v_normal;
in vec2 v_uv;

uniform sampler2D pattern; /* red: the shade of the dyed yarn; green: the share of undyed yarn */
uniform vec3 tint;

out vec4 pixel;

const vec3 UNDYED = vec3(0.80, 0.70, 0.50);
const float THICKNESS = 0.002; /* its shadow starts this far behind it */

void main() {
    vec3 n = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec2 weave = texture(pattern, v_uv).rg;
    vec3 albedo = mix(tint * weave.r, UNDYED, weave.g);
    albedo = gl_FrontFacing ? albedo : mix(albedo, 0.5 * UNDYED, 0.08);

    float facing = dot(n, lamp);
    vec3 lit_side = facing < 0.0 ? -n : n;
    float seen = lamp_seen(shadow_point(v_world + lit_side * (2.0 * shadow_lift + THICKNESS)));
    float lamp_share = max(0.75 * facing + 0.2, 0.0) + 0.3 * max(-facing, 0.0);
    float towards_eye = abs(dot(n, normalize(eye - v_world)));
    float nap = (1.0 - towards_eye) * (1.0 - towards_eye); /* fibres catch the light edge on */
    vec3 light = room_light(n) * (0.6 + 0.9 * towards_eye) + lamp_light(v_world) * lamp_share * seen;
    pixel = encode((albedo + 0.05 * nap) * light);
}
)
