// vkrun runs a script on the one Vulkan device that the loader finds, and writes what the shaders leave.
//
// The script comes on standard input. It is 32-bit words: a command of the enumeration below, and then the operands
// that its function reads. Bytes come as their count and then themselves. script.go writes it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { SHADER, BINDING, BUFFER, DESCRIBE_BUFFER, ADDRESS, PUSH, DISPATCH, DRAW };
enum { MAX_STAGES = 5, MAX_SETS = 8, MAX_BINDINGS = 64, MAX_BUFFERS = 1024, MAX_CONSTANTS = 64 };

#define CHECK(call)                                    \
  do {                                                 \
    VkResult result = (call);                          \
    if (result != VK_SUCCESS) {                        \
      fprintf(stderr, "%s gives %d\n", #call, result); \
      exit(1);                                         \
    }                                                  \
  } while (0)

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "vkrun needs %s\n", what);
    exit(1);
  }
}

static uint32_t word(void) {
  uint32_t n;
  require(fread(&n, sizeof n, 1, stdin) == 1, "a whole script");
  return n;
}

static uint32_t below(uint32_t limit) {
  uint32_t n = word();
  require(n < limit, "a smaller number");
  return n;
}

// bytes ends them with a zero, so that they may be a string.
static void *bytes(uint32_t *size) {
  *size = word();
  void *data = calloc(*size + 1, 1);
  require(fread(data, 1, *size, stdin) == *size, "a whole script");
  return data;
}

static VkPhysicalDevice physical;
static VkDevice device;

// openDevice turns on every feature and extension that the device has.
static void openDevice(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&instanceInfo, NULL, &instance));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
  require(count == 1, "a device");

  VkPhysicalDeviceVulkan13Features features13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
  VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
  const char **names = calloc(count, sizeof *names);
  CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions));
  for (uint32_t i = 0; i < count; i++) names[i] = extensions[i].extensionName;

  float priority = 1;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue, .enabledExtensionCount = count, .ppEnabledExtensionNames = names};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
}

// allocate takes the first type of memory, which in lavapipe is the only one, and is the host's.
static VkDeviceMemory allocate(VkDeviceSize size) {
  VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &info, NULL, &memory));
  return memory;
}

static VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
static uint32_t stageCount;

// readShader takes a stage's bit, a module, an entry point, and a count of pairs of a SpecId and 32 bits.
static void readShader(void) {
  require(stageCount < MAX_STAGES, "fewer shaders");
  VkPipelineShaderStageCreateInfo *stage = &stages[stageCount++];
  *stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = word()};
  uint32_t size;
  VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = bytes(&size)};
  module.codeSize = size;
  CHECK(vkCreateShaderModule(device, &module, NULL, &stage->module));
  stage->pName = bytes(&size);

  uint32_t count = below(MAX_CONSTANTS), *values = calloc(MAX_CONSTANTS, sizeof *values);
  VkSpecializationMapEntry *entries = calloc(MAX_CONSTANTS, sizeof *entries);
  for (uint32_t i = 0; i < count; i++) {
    entries[i] = (VkSpecializationMapEntry){word(), i * sizeof *values, sizeof *values};
    values[i] = word();
  }
  VkSpecializationInfo *constants = malloc(sizeof *constants);
  *constants = (VkSpecializationInfo){count, entries, count * sizeof *values, values};
  stage->pSpecializationInfo = constants;
}

static VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
static uint32_t bindingCounts[MAX_SETS];

// readBinding takes a set, a binding, a type of descriptor and the length of its array.
static void readBinding(void) {
  uint32_t set = below(MAX_SETS);
  require(bindingCounts[set] < MAX_BINDINGS, "fewer bindings");
  VkDescriptorSetLayoutBinding *binding = &bindings[set][bindingCounts[set]++];
  binding->binding = word();
  binding->descriptorType = word();
  binding->descriptorCount = word();
  binding->stageFlags = VK_SHADER_STAGE_ALL;
}

static struct buffer {
  VkDescriptorBufferInfo info;
  char *data;
} buffers[MAX_BUFFERS];
static uint32_t bufferCount;

// readBuffer takes its bytes. Buffers are numbered from 0.
static struct buffer *readBuffer(void) {
  require(bufferCount < MAX_BUFFERS, "fewer buffers");
  struct buffer *buffer = &buffers[bufferCount++];
  uint32_t size;
  void *data = bytes(&size);
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size};
  info.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer->info.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer->info.buffer, &needs);
  VkDeviceMemory memory = allocate(needs.size);
  CHECK(vkBindBufferMemory(device, buffer->info.buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer->data));
  memcpy(buffer->data, data, size);
  buffer->info.range = size;
  return buffer;
}

static VkWriteDescriptorSet writes[MAX_BUFFERS];
static uint32_t writtenSets[MAX_BUFFERS], writeCount;

// readDescriptor takes a set, a binding, an element and a type of descriptor.
static VkWriteDescriptorSet *readDescriptor(void) {
  require(writeCount < MAX_BUFFERS, "fewer descriptors");
  writtenSets[writeCount] = below(MAX_SETS);
  VkWriteDescriptorSet *write = &writes[writeCount++];
  *write = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1};
  write->dstBinding = word();
  write->dstArrayElement = word();
  write->descriptorType = word();
  return write;
}

// describeBuffer takes a descriptor, and the number of a buffer.
static void describeBuffer(void) {
  VkWriteDescriptorSet *write = readDescriptor();
  write->pBufferInfo = &buffers[below(bufferCount)].info;
}

static char *pushed;
static uint32_t pushedSize;

// readAddress takes the buffer to write to, or all ones for the push constants; an offset; and the buffer to point to.
static void readAddress(void) {
  uint32_t holder = word();
  char *to = holder < bufferCount ? buffers[holder].data : pushed;
  to += word();
  VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                    .buffer = buffers[below(bufferCount)].info.buffer};
  VkDeviceAddress address = vkGetBufferDeviceAddress(device, &info);
  memcpy(to, &address, sizeof address);
}

static VkPipelineLayout layout;
static VkDescriptorSet sets[MAX_SETS];

static void makeLayout(void) {
  VkDescriptorSetLayout setLayouts[MAX_SETS];
  for (int set = 0; set < MAX_SETS; set++) {
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = bindingCounts[set], .pBindings = bindings[set]};
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &setLayouts[set]));
  }
  VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, pushedSize};
  VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = MAX_SETS,
                                     .pSetLayouts = setLayouts, .pushConstantRangeCount = pushedSize > 0,
                                     .pPushConstantRanges = &range};
  CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));

  enum { TYPES = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1 };
  VkDescriptorPoolSize sizes[TYPES];
  for (int type = 0; type < TYPES; type++) sizes[type] = (VkDescriptorPoolSize){type, MAX_BUFFERS};
  VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = MAX_SETS,
                                         .poolSizeCount = TYPES, .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo setsInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = MAX_SETS,
                                          .pSetLayouts = setLayouts};
  CHECK(vkCreateDescriptorPool(device, &poolInfo, NULL, &setsInfo.descriptorPool));
  CHECK(vkAllocateDescriptorSets(device, &setsInfo, sets));
  for (uint32_t i = 0; i < writeCount; i++) writes[i].dstSet = sets[writtenSets[i]];
  vkUpdateDescriptorSets(device, writeCount, writes, 0, NULL);
}

static VkCommandBuffer commands;

static void beginCommands(void) {
  VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool, NULL, &info.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

static void bindPipeline(VkPipelineBindPoint point, VkPipeline pipeline) {
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout, 0, MAX_SETS, sets, 0, NULL);
  if (pushedSize > 0) vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, pushedSize, pushed);
}

// dispatch takes the counts of groups in x, y and z.
static void dispatch(void) {
  makeLayout();
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  bindPipeline(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  uint32_t x = word();
  uint32_t y = word();
  vkCmdDispatch(commands, x, y, word());
}

#include "draw.c"

// finish runs the commands, and writes the bytes of each buffer in turn.
static void finish(void) {
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  for (uint32_t i = 0; i < bufferCount; i++) fwrite(buffers[i].data, 1, buffers[i].info.range, stdout);
  fflush(stdout);
}

int main(void) {
  openDevice();
  beginCommands();
  for (uint32_t command; fread(&command, sizeof command, 1, stdin) == 1;) {
    switch (command) {
    case SHADER: readShader(); break;
    case BINDING: readBinding(); break;
    case BUFFER: readBuffer(); break;
    case DESCRIBE_BUFFER: describeBuffer(); break;
    case ADDRESS: readAddress(); break;
    case PUSH: pushed = bytes(&pushedSize); break;
    case DISPATCH: dispatch(); break;
    case DRAW: draw(); break;
    default: require(0, "a command that it knows");
    }
  }
  finish();
  // The driver's threads are still there, so its handlers for the end of the process must not run.
  _Exit(0);
}
