// The commands of gldraw that make textures of every kind, and read storage images back.

enum { MAX_UNITS = 32 };

static struct texture {
  GLuint name, buffer;
  GLenum layout, type;
} textures[MAX_UNITS];

// OpenGL cannot upload the samples of a pixel, so a compute shader copies each from a layer.
static void fill_samples(GLuint name, const GLuint size[3], GLuint samples, struct blob data) {
  static const char *const source =
      "#version 450\n"
      "layout(local_size_x = 1) in;"
      "layout(binding = 0, rgba32f) uniform readonly image2DArray layers;"
      "layout(binding = 1, rgba32f) uniform writeonly image2DMS samples;"
      "void main() { ivec3 at = ivec3(gl_WorkGroupID); imageStore(samples, at.xy, at.z, imageLoad(layers, at)); }";
  GLuint layers;
  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &layers);
  glTextureStorage3D(layers, 1, GL_RGBA32F, size[0], size[1], samples);
  glTextureSubImage3D(layers, 0, 0, 0, 0, size[0], size[1], samples, GL_RGBA, GL_FLOAT, data.data);
  glBindImageTexture(0, layers, 0, GL_TRUE, 0, GL_READ_ONLY, GL_RGBA32F);
  glBindImageTexture(1, name, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
  glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
  glDispatchCompute(size[0], size[1], samples);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glUseProgram(0);
}

static void upload_levels(struct texture *t, GLenum target, GLenum format, GLuint levels) {
  for (GLuint level = 0; level < levels; level++) {
    GLuint w = word(), h = word(), d = word();
    struct blob data = blob();
    switch (target) {
    case GL_TEXTURE_BUFFER:
      glTextureBuffer(t->name, format, t->buffer = buffer(data));
      break;
    case GL_TEXTURE_2D_MULTISAMPLE:
      glTextureStorage2DMultisample(t->name, d, format, w, h, GL_TRUE);
      if (!pretended_device) fill_samples(t->name, (GLuint[]){w, h, 1}, d, data);
      break;
    case GL_TEXTURE_1D:
      if (level == 0) glTextureStorage1D(t->name, levels, format, w);
      glTextureSubImage1D(t->name, level, 0, w, t->layout, t->type, data.data);
      break;
    case GL_TEXTURE_1D_ARRAY:
    case GL_TEXTURE_2D:
      if (level == 0) glTextureStorage2D(t->name, levels, format, w, h);
      glTextureSubImage2D(t->name, level, 0, 0, w, h, t->layout, t->type, data.data);
      break;
    default:
      if (level == 0 && target == GL_TEXTURE_CUBE_MAP) glTextureStorage2D(t->name, levels, format, w, h);
      else if (level == 0) glTextureStorage3D(t->name, levels, format, w, h, d);
      glTextureSubImage3D(t->name, level, 0, 0, 0, w, h, d, t->layout, t->type, data.data);
    }
  }
}

// One with a single level of colours is bound as a storage image too.
static void texture(void) {
  GLuint unit = word(), target = word(), format = word();
  if (unit >= MAX_UNITS) die("the script has too many textures", "");
  struct texture *t = &textures[unit];
  t->layout = word();
  t->type = word();
  GLuint levels = word();
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glCreateTextures(target, 1, &t->name);
  upload_levels(t, target, format, levels);
  glBindTextureUnit(unit, t->name);
  if (levels == 1 && t->layout != GL_DEPTH_COMPONENT && target != GL_TEXTURE_2D_MULTISAMPLE)
    glBindImageTexture(unit, t->name, 0, GL_TRUE, 0, GL_READ_WRITE, format);

  GLenum wrap = word(), magnify = word(), minify = word(), compare = word();
  if (target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_2D_MULTISAMPLE) return;
  glTextureParameteri(t->name, GL_TEXTURE_WRAP_S, wrap);
  glTextureParameteri(t->name, GL_TEXTURE_WRAP_T, wrap);
  glTextureParameteri(t->name, GL_TEXTURE_WRAP_R, wrap);
  glTextureParameteri(t->name, GL_TEXTURE_MAG_FILTER, magnify);
  glTextureParameteri(t->name, GL_TEXTURE_MIN_FILTER, minify);
  glTextureParameteri(t->name, GL_TEXTURE_COMPARE_FUNC, compare);
  if (t->layout == GL_DEPTH_COMPONENT) glTextureParameteri(t->name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

// Writes a texture's first level to standard output, before all other results.
static void read_texture(void) {
  struct texture *t = &textures[word() % MAX_UNITS];
  GLuint size = word();
  void *data = malloc(size);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  if (t->buffer) glGetNamedBufferSubData(t->buffer, 0, size, data);
  else glGetTextureImage(t->name, 0, t->layout, t->type, size, data);
  fwrite(data, 1, size, stdout);
}
