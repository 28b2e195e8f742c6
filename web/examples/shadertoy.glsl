// A ray marcher, as Shadertoy takes it. Paste any shader from there in its place.
// Move the slider for the time, drag over the picture to look around, and
// pick Cost or Divergence to see where the work goes.

const int STEPS = 48;
const float FAR = 14.0;
const vec3 SUN = vec3(0.57, 0.71, 0.41);

mat2 turn(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat2(c, s, -s, c);
}

float torus(vec3 p, float ring, float tube) {
    return length(vec2(length(p.xz) - ring, p.y)) - tube;
}

// The lesser of two distances, with the crease between them rounded off.
float melt(float a, float b, float reach) {
    float overlap = max(reach - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * reach);
}

// How far a point is from the nearest surface above the floor.
float shapes(vec3 p) {
    float ball = length(p - vec3(0.0, 1.1 + 0.7 * sin(iTime), 0.0)) - 0.5;
    float ring = torus(p - vec3(0.0, 0.55, 0.0), 1.0, 0.24);
    return melt(ball, ring, 0.7);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    vec3 ahead = vec3(shapes(p + e.xyy), shapes(p + e.yxy), shapes(p + e.yyx));
    return normalize(ahead - shapes(p));
}

// Steps along a ray, each time as far as is surely free. Rays that graze a shape take longest.
float march(vec3 from, vec3 ray, float limit) {
    float t = 0.0;
    for (int i = 0; i < STEPS && t < limit; i++) {
        float room = shapes(from + t * ray);
        if (room < 0.003)
            break;
        t += room;
    }
    return t;
}

// The nearer the way to the sun comes to a shape, the darker.
float sunlight(vec3 p) {
    float light = 1.0;
    float t = 0.1;
    for (int i = 0; i < 16 && t < 4.0; i++) {
        float room = shapes(p + t * SUN);
        light = min(light, 8.0 * room / t);
        if (light < 0.01)
            return 0.0;
        t += max(room, 0.08);
    }
    return smoothstep(0.0, 1.0, light);
}

vec3 sky(vec3 ray) {
    return mix(vec3(0.75, 0.80, 0.88), vec3(0.15, 0.32, 0.70), clamp(3.0 * ray.y, 0.0, 1.0));
}

vec3 shade(vec3 p, vec3 normal, vec3 paint, vec3 ray) {
    float sun = sunlight(p) * max(dot(normal, SUN), 0.0);
    float glint = pow(max(dot(reflect(ray, normal), SUN), 0.0), 32.0);
    vec3 ambient = vec3(0.16, 0.20, 0.28) * (0.6 + 0.4 * normal.y);
    return paint * (ambient + sun * vec3(1.0, 0.92, 0.8)) + sun * glint;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 look = iMouse.xy / iResolution.xy;

    vec3 eye = vec3(0.0, 1.9 + 2.0 * look.y, 3.8);
    eye.xz *= turn(0.5 + 6.28 * look.x);
    vec3 forward = normalize(vec3(0.0, 0.95, 0.0) - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 ray = normalize(uv.x * right + uv.y * cross(right, forward) + 2.2 * forward);

    float toFloor = ray.y < 0.0 ? min(-eye.y / ray.y, FAR) : FAR;
    float t = min(march(eye, ray, toFloor), toFloor);
    vec3 p = eye + t * ray;

    vec3 colour = sky(ray);
    if (t < FAR) {
        vec3 normal = vec3(0.0, 1.0, 0.0);
        vec3 paint = vec3(0.35 + 0.2 * mod(floor(p.x) + floor(p.z), 2.0));
        if (t < toFloor) {
            normal = normalAt(p);
            paint = mix(vec3(0.9, 0.18, 0.08), vec3(1.0, 0.65, 0.1), smoothstep(0.6, 1.9, p.y));
        }
        colour = mix(shade(p, normal, paint, ray), colour, smoothstep(5.0, FAR, t));
    }
    fragColor = vec4(sqrt(colour), 1.0);
}
