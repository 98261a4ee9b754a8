/* Polished resin with a pearl swirl under its surface, and painted numerals cut into it. */
GLSL(
in vec3 v_world;
in vec3 v_local;
in vec3 v_normal;
in vec2 v_uv;
flat in vec4 v_rotation;
flat in vec4 v_color; /* the resin, and 1 for dark ink */
flat in vec4 v_state; /* dim, glow, marked, hovered */

uniform sampler2D pattern;
uniform sampler2D labels;
uniform float opposites;   /* 0 on the d4, which is read at a corner */
uniform float label_range; /* the sheet's pixels between levels 0 and 1 */

out vec4 pixel;

const vec3 PALE_INK = vec3(1.0, 0.96, 0.86);
const vec3 DARK_INK = vec3(0.006, 0.005, 0.008);
const vec3 GOLD = vec3(1.0, 0.68, 0.18);
const vec3 ALARM = vec3(1.0, 0.16, 0.02);

struct Ink {
    float cover;
    float halo;  /* 1 on the ink, fading to 0 beside it */
    vec3 slope;  /* towards the middle of the groove, on its walls */
};

/* Four taps on a turned grid within the pixel, each with an edge half a pixel wide. */
Ink read_ink() {
    vec2 dx = dFdx(v_uv);
    vec2 dy = dFdy(v_uv);
    vec2 size = vec2(textureSize(labels, 0));
    float footprint = max(sqrt(length(dx * size) * length(dy * size)), 0.001);
    vec2 a = 0.125 * dx + 0.375 * dy;
    vec2 b = 0.375 * dx - 0.125 * dy;
    vec4 level = vec4(textureLod(labels, v_uv + a, 0.0).r, textureLod(labels, v_uv - a, 0.0).r,
                      textureLod(labels, v_uv + b, 0.0).r, textureLod(labels, v_uv - b, 0.0).r);
    vec4 depth = (level - 0.5) * label_range;
    float mean = dot(depth, vec4(0.25));
    vec3 wx = dFdx(v_world);
    vec3 wy = dFdy(v_world);
    vec3 inward = (depth.x - depth.y) * (0.125 * wx + 0.375 * wy) +
                  (depth.z - depth.w) * (0.375 * wx - 0.125 * wy);
    float wall = (1.0 - smoothstep(0.4, 2.2, abs(mean - 0.3))) * (1.0 - smoothstep(1.0, 3.0, footprint));
    Ink ink;
    ink.cover = dot(clamp(0.5 + depth / min(0.55 * footprint, 12.0), 0.0, 1.0), vec4(0.25));
    ink.halo = smoothstep(-6.0, 1.0, mean);
    ink.slope = inward * inversesqrt(dot(inward, inward) + 1e-14) * wall;
    return ink;
}

/* Looks a little way into the die, so that the swirl shifts as it turns. */
vec3 resin(vec3 color, vec3 to_eye) {
    vec3 p = (v_local - unrotate(v_rotation, to_eye) * 0.003) * 24.0;
    vec3 warp = textureLod(pattern, p.xy + 0.6 * p.zx, 0.0).rgb - 0.5;
    float cloud = textureLod(pattern, p.zy + 0.5 * p.xz + 0.42 * warp.xy, 0.0).b;
    float vein = smoothstep(0.55, 1.0, abs(fract(cloud * 2.4 + warp.z) * 2.0 - 1.0));
    float depth = smoothstep(0.2, 0.8, cloud);
    return color * (0.30 + 0.80 * depth) + (0.42 * color + 0.02) * vein * vein;
}

/* The room in a mirror: the lamp, and a brighter band where the sconces and windows are. */
vec3 surroundings(vec3 direction, float seen) {
    float sky = smoothstep(-0.1, 0.9, direction.y);
    float band = (1.0 - smoothstep(0.0, 0.45, abs(direction.y - 0.35))) * direction.x * direction.x;
    float bulb = smoothstep(0.90, 0.985, dot(direction, lamp)) * seen;
    return vec3(0.05 + 0.30 * sky) + vec3(0.7, 0.8, 1.0) * band + 2.2 * LAMP_LIGHT * bulb;
}

void main() {
    float dim = v_state.x;
    float glow = v_state.y;
    Ink ink = read_ink();
    vec3 smooth_normal = normalize(v_normal);
    vec3 n = normalize(smooth_normal + 0.7 * ink.slope);
    vec3 to_eye = normalize(eye - v_world);
    float facing = max(dot(smooth_normal, to_eye), 0.0);
    float rounded = float(v_uv == vec2(0.0));
    float seen = lamp_seen(shadow_point(v_world + smooth_normal * shadow_lift));

    /* Thin edges let more light through. Beside the ink, the resin turns away from its shade. */
    vec3 body = resin(v_color.rgb, to_eye);
    body = mix(body, 1.25 * v_color.rgb + 0.02, 0.4 * rounded);
    body = mix(body, mix(0.62 * body, v_color.rgb, v_color.a), 0.7 * ink.halo);
    float stripe = abs(fract(dot(v_local, vec3(110.0, 130.0, 90.0))) * 2.0 - 1.0);
    body = mix(body, mix(vec3(0.02), 0.7 * ALARM, smoothstep(0.4, 0.6, stripe)), 0.85 * v_state.z);
    vec3 paint = mix(PALE_INK, DARK_INK, v_color.a * (1.0 - v_state.z));

    /* Only the number on top counts, so the others are kept quieter. */
    float on_top = opposites > 0.0 ? smoothstep(0.75, 0.97, smooth_normal.y)
                                   : smoothstep(0.0018, 0.0028, rotate(v_rotation, v_local).y);
    paint = mix(mix(body, paint, mix(0.40, 0.78, v_color.a)), paint, on_top);
    vec3 albedo = mix(body, paint, ink.cover);
    float near_felt = 0.55 + 0.45 * smoothstep(0.0, 0.009, abs(v_world.y));
    near_felt = max(near_felt, 1.4 * (1.0 - opposites)); /* a d4 has no top face to catch the lamp */
    vec3 lamp_here = lamp_light(v_world);
    vec3 light = albedo * ((room_light(n) + 0.24 * facing) * near_felt +
                           0.72 * lamp_here * max(dot(n, lamp), 0.0) * (0.25 + 0.75 * seen));
    light += v_color.rgb * (1.0 - ink.cover) * 0.16 * (1.0 - facing) * (1.0 - 0.6 * dot(n, lamp));

    light = mix(light, max(light, 0.85 * paint), ink.cover * on_top);

    float polish = 1.0 - 0.8 * ink.cover;
    light += polish * min(fresnel(dot(n, to_eye)), 0.3) * surroundings(reflect(-to_eye, n), seen);
    float glint = highlight(dot(n, normalize(to_eye + lamp)), 160.0) * seen;
    light += LAMP_LIGHT * glint * (0.04 + 0.36 * rounded + 0.5 * length(ink.slope));

    float rim = (1.0 - facing) * (1.0 - facing);
    light += glow * (0.2 * albedo + 0.1 * GOLD * rim * (1.0 - ink.cover));
    light = mix(light, GOLD, 0.9 * glow * rounded);
    light += v_state.w * (0.25 * albedo + vec3(0.12 * rounded));
    float grey = dot(light, vec3(0.2126, 0.7152, 0.0722));
    pixel = encode(mix(light, 0.36 * mix(light, vec3(grey), 0.88) + 0.004, dim));
}
)
