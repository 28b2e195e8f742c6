// gldraw makes one OpenGL draw, as a script on standard input describes it.
//
// With no argument it renders in software, and writes the floats of each target and then each
// storage buffer to standard output. Given the PCI ID of an Intel GPU it draws with Mesa's driver
// for that, which runs nothing but logs its code and state.
// A script is 32-bit words: see script.go.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <fcntl.h>
#include <gbm.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "nogpu.h"

unsigned pretended_device;

enum command { SHADER, LINK, BLOCK, STORAGE, RUNTIME, TEXTURE, TARGETS, DRAW, DISPATCH, READ_TEXTURE, COMMANDS };
enum { MAX_TARGETS = 8, MAX_STORAGE = 8, MAX_STAGES = 6 };

static void die(const char *what, const char *detail) {
  fprintf(stderr, "gldraw: %s%s\n", what, detail);
  exit(1);
}

static GLuint word(void) {
  GLuint value;
  if (fread(&value, sizeof value, 1, stdin) != 1) die("the script ends too soon", "");
  return value;
}

// A blob is its size and then its bytes. They are kept until the process ends.
struct blob {
  GLint size;
  char *data;
};

static struct blob blob(void) {
  struct blob b = {.size = word()};
  b.data = malloc(b.size + 1);
  if (fread(b.data, 1, b.size, stdin) != (size_t)b.size) die("the script ends too soon", "");
  b.data[b.size] = 0;
  return b;
}

static void open_context(void) {
  EGLDisplay display = pretended_device
      ? eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, gbm_create_device(open(PRETENDED_NODE, O_RDWR)), NULL)
      : eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) die("EGL does not start", "");
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
      EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) die("there is no OpenGL 4.5", "");
}

static GLuint pipeline, programs[MAX_STAGES], program_count;
static GLuint targets[MAX_TARGETS], target_count, depth, width, height;
static struct blob storage[MAX_STORAGE];
static GLuint storage_names[MAX_STORAGE], storage_count;

// Each stage is a program of its own, so that no stage is optimized with another in view.
static void shader(void) {
  GLenum stage = word(), stage_bit = word();
  const char *text = blob().data;
  GLuint program = glCreateShaderProgramv(stage, 1, &text);
  GLint linked;
  char log[4096];
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, sizeof log, NULL, log);
  if (!linked) die("a shader does not compile: ", log);
  glUseProgramStages(pipeline, stage_bit, program);
  programs[program_count++] = program;
}

// Links shaders into one program that is never drawn with. They may be wrong.
static void link_only(void) {
  GLuint program = glCreateProgram();
  for (GLuint count = word(); count > 0; count--) {
    GLuint part = glCreateShader(word());
    const char *text = blob().data;
    glShaderSource(part, 1, &text, NULL);
    glCompileShader(part);
    glAttachShader(program, part);
  }
  glLinkProgram(program);
}

static GLuint buffer(struct blob contents) {
  GLuint name;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, contents.size, contents.data, GL_STATIC_DRAW);
  return name;
}

static void block(void) {
  GLuint binding = word();
  glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer(blob()));
}

static void storage_buffer(void) {
  GLuint i = storage_count++;
  storage[i] = blob();
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, storage_names[i] = buffer(storage[i]));
}

// The driver's constants are the uniform `vec4 runtime[]` of each shader that has one.
static void runtime(void) {
  struct blob values = blob();
  for (GLuint i = 0; i < program_count; i++)
    glProgramUniform4fv(programs[i], glGetUniformLocation(programs[i], "runtime"), values.size / 16, (GLfloat *)values.data);
}

#include "textures.h"

static GLuint attach(GLenum attachment, GLenum format) {
  GLuint name;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  glTextureStorage2D(name, 1, format, width, height);
  glFramebufferTexture(GL_FRAMEBUFFER, attachment, name, 0);
  return name;
}

static void render_targets(void) {
  width = word(), height = word(), target_count = word();
  GLuint framebuffer;
  GLenum attachments[MAX_TARGETS];
  glCreateFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (GLuint i = 0; i < target_count; i++) targets[i] = attach(attachments[i] = GL_COLOR_ATTACHMENT0 + i, GL_RGBA32F);
  glDrawBuffers(target_count, attachments);
  depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(word());
  glViewport(0, 0, width, height);
  // A clear is a draw too, whose shaders and state would be logged.
  if (!pretended_device) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw(void) {
  GLuint mode = word(), patch_points = word(), count = word(), attributes = word();
  glBindBuffer(GL_ARRAY_BUFFER, buffer(blob()));
  for (size_t i = 0; i < attributes; i++) {
    glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, 16 * attributes, (void *)(16 * i));
    glEnableVertexAttribArray(i);
  }
  if (mode == GL_PATCHES) glPatchParameteri(GL_PATCH_VERTICES, patch_points);
  glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
  glDrawArrays(mode, 0, count);
}

static void dispatch(void) {
  GLuint x = word(), y = word(), z = word();
  glDispatchCompute(x, y, z);
}

static void write_image(GLuint name, GLenum format, size_t floats) {
  size_t size = sizeof(GLfloat) * floats * width * height;
  void *pixels = malloc(size);
  glGetTextureImage(name, 0, format, GL_FLOAT, size, pixels);
  fwrite(pixels, 1, size, stdout);
}

static void write_results(void) {
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  for (GLuint i = 0; i < target_count; i++) write_image(targets[i], GL_RGBA, 4);
  if (depth) write_image(depth, GL_DEPTH_COMPONENT, 1);
  for (GLuint i = 0; i < storage_count; i++) {
    glGetNamedBufferSubData(storage_names[i], 0, storage[i].size, storage[i].data);
    fwrite(storage[i].data, 1, storage[i].size, stdout);
  }
}

int main(int argc, char **argv) {
  static void (*const commands[COMMANDS])(void) = {
      [SHADER] = shader, [LINK] = link_only, [BLOCK] = block, [STORAGE] = storage_buffer, [RUNTIME] = runtime,
      [TEXTURE] = texture, [TARGETS] = render_targets, [DRAW] = draw, [DISPATCH] = dispatch, [READ_TEXTURE] = read_texture};
  if (argc > 1) pretended_device = strtoul(argv[1], NULL, 16);
  // Some shaders make Mesa's compiler take all the memory that there is.
  setrlimit(RLIMIT_DATA, &(struct rlimit){2UL << 30, 2UL << 30});
  open_context();
  glCreateProgramPipelines(1, &pipeline);
  glBindProgramPipeline(pipeline);

  for (GLuint command; fread(&command, sizeof command, 1, stdin) == 1;) {
    if (command >= COMMANDS) die("the script has an unknown command", "");
    commands[command]();
    if (glGetError() != GL_NO_ERROR) die("OpenGL refuses a command of the script", "");
  }
  glFinish();
  if (pretended_device) log_gpu_memory();
  else write_results();
  return 0;
}
