// vkcompile has Mesa's Intel driver compile the compute shader on standard input, for a GPU that nogpu.c pretends to be.
// It prints the SIMD width and the number of instructions.
//
// Its arguments are the GPU's PCI ID, and then pairs of a SpecId and a value. The shader's entry point is "main", and it
// may have storage buffers in set 0.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

unsigned pretended_device;

enum { BINDINGS = 16, ELEMENTS = 16, PUSHED_BYTES = 256, MAX_CONSTANTS = 32, MAX_WORDS = 1 << 20, MAX_STATISTICS = 64 };

// The status 2 blames the driver's set-up, and not the shader.
static void setUp(VkResult result) {
  if (result != VK_SUCCESS) exit(2);
}

static VkDevice openDevice(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  setUp(vkCreateInstance(&instanceInfo, NULL, &instance));
  uint32_t count = 1;
  VkPhysicalDevice physical;
  setUp(vkEnumeratePhysicalDevices(instance, &count, &physical));

  const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  float priority = 1;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
  VkDevice device;
  setUp(vkCreateDevice(physical, &info, NULL, &device));
  return device;
}

static VkPipelineLayout makeLayout(VkDevice device) {
  VkDescriptorSetLayoutBinding bindings[BINDINGS];
  for (int i = 0; i < BINDINGS; i++) {
    bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, i == 0 ? ELEMENTS : 1,
                                                 VK_SHADER_STAGE_COMPUTE_BIT};
  }
  VkDescriptorSetLayoutCreateInfo setInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDINGS,
                                             .pBindings = bindings};
  VkDescriptorSetLayout set;
  setUp(vkCreateDescriptorSetLayout(device, &setInfo, NULL, &set));
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSHED_BYTES};
  VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set,
                                     .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  setUp(vkCreatePipelineLayout(device, &info, NULL, &layout));
  return layout;
}

static void printStatistics(VkDevice device, VkPipeline pipeline) {
  VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS] = {0};
  uint32_t count = MAX_STATISTICS;
  setUp(((PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"))(
      device, &executable, &count, statistics));
  for (uint32_t i = 0; i < count; i++) printf("%s: %u\n", statistics[i].name, (unsigned)statistics[i].value.u64);
}

int main(int argc, char **argv) {
  pretended_device = strtoul(argv[1], NULL, 16);
  VkDevice device = openDevice();

  static uint32_t code[MAX_WORDS], values[MAX_CONSTANTS];
  VkSpecializationMapEntry entries[MAX_CONSTANTS];
  uint32_t count = 0;
  for (char **pair = argv + 2; pair + 1 < argv + argc && count < MAX_CONSTANTS; pair += 2, count++) {
    entries[count] = (VkSpecializationMapEntry){atoi(pair[0]), count * sizeof *values, sizeof *values};
    values[count] = atoi(pair[1]);
  }
  VkSpecializationInfo constants = {count, entries, count * sizeof *values, values};
  VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = code,
                                     .codeSize = fread(code, 1, sizeof code, stdin)};
  VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
                .pSpecializationInfo = &constants},
      .layout = makeLayout(device)};
  setUp(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
  VkPipeline pipeline;
  if (vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) != VK_SUCCESS) return 1;
  printStatistics(device, pipeline);
  fflush(stdout);
  _Exit(0);
}
