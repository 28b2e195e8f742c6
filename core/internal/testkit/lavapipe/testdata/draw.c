// The command DRAW of vkrun.c, which includes this file.

enum { MAX_TARGETS = 8, MAX_ATTRIBUTES = 32, ATTRIBUTE_BYTES = 16 };

// attachment makes an image to draw into, which starts as zeros or, for depth, as ones.
static VkRenderingAttachmentInfo attachment(VkExtent2D size, VkFormat format, VkImage *image) {
  int isDepth = format == VK_FORMAT_D32_SFLOAT;
  VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                            .extent = {size.width, size.height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1};
  info.usage = isDepth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  CHECK(vkCreateImage(device, &info, NULL, image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, *image, &needs);
  CHECK(vkBindImageMemory(device, *image, allocate(needs.size), 0));

  VkImageSubresourceRange all = {isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkImageMemoryBarrier ready = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                .image = *image, .subresourceRange = all};
  VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, everything, everything, 0, 0, NULL, 0, NULL, 1, &ready);

  VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = *image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = all};
  VkRenderingAttachmentInfo attached = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  attached.clearValue.depthStencil.depth = isDepth;
  CHECK(vkCreateImageView(device, &view, NULL, &attached.imageView));
  return attached;
}

static VkPipeline drawingPipeline(VkExtent2D size, uint32_t targets, int testsDepth, uint32_t attributeCount) {
  VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
  for (uint32_t i = 0; i < attributeCount; i++)
    attributes[i] = (VkVertexInputAttributeDescription){i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * ATTRIBUTE_BYTES};
  VkVertexInputBindingDescription vertices = {.stride = attributeCount * ATTRIBUTE_BYTES};
  VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0,
                                                1, &vertices, attributeCount, attributes};
  VkPipelineInputAssemblyStateCreateInfo assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0,
                                                1, &(VkViewport){0, 0, size.width, size.height, 0, 1},
                                                1, &(VkRect2D){.extent = size}};
  VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                   .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                  .rasterizationSamples = 1};
  VkPipelineDepthStencilStateCreateInfo depth = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                 .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE};
  depth.depthCompareOp = testsDepth ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_ALWAYS;

  VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];
  VkFormat formats[MAX_TARGETS];
  for (uint32_t i = 0; i < targets; i++) {
    blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
    formats[i] = VK_FORMAT_R32G32B32A32_SFLOAT;
  }
  VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                               .attachmentCount = targets, .pAttachments = blends};
  VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0,
                                             targets, formats, VK_FORMAT_D32_SFLOAT};
  VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &rendering, 0, stageCount, stages,
                                       &input, &assembly, NULL, &viewport, &raster, &samples, &depth, &blend, NULL, layout};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

// draw takes a width, a height, the number of targets, whether depth is tested, the buffer of vertices, the buffer for
// the targets and then the depth, and the counts of vertices and of each one's attributes.
static void draw(void) {
  VkExtent2D size;
  size.width = word();
  size.height = word();
  uint32_t targets = below(MAX_TARGETS + 1);
  int testsDepth = word();
  VkBuffer vertices = buffers[below(bufferCount)].info.buffer;
  VkBuffer picture = buffers[below(bufferCount)].info.buffer;
  uint32_t vertexCount = word();
  makeLayout();
  bindPipeline(VK_PIPELINE_BIND_POINT_GRAPHICS, drawingPipeline(size, targets, testsDepth, below(MAX_ATTRIBUTES + 1)));

  VkImage images[MAX_TARGETS + 1];
  VkRenderingAttachmentInfo attached[MAX_TARGETS + 1];
  for (uint32_t i = 0; i <= targets; i++)
    attached[i] = attachment(size, i < targets ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_D32_SFLOAT, &images[i]);
  VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = size, .layerCount = 1,
                          .colorAttachmentCount = targets, .pColorAttachments = attached,
                          .pDepthAttachment = &attached[targets]};
  vkCmdBeginRendering(commands, &info);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
  vkCmdDraw(commands, vertexCount, 1, 0, 0);
  vkCmdEndRendering(commands);

  VkMemoryBarrier drawn = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_TRANSFER_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                       1, &drawn, 0, NULL, 0, NULL);
  for (uint32_t i = 0; i <= targets; i++) {
    VkBufferImageCopy copy = {i * 4 * sizeof(float) * size.width * size.height, .imageExtent = {size.width, size.height, 1}};
    copy.imageSubresource.aspectMask = i < targets ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
    copy.imageSubresource.layerCount = 1;
    vkCmdCopyImageToBuffer(commands, images[i], VK_IMAGE_LAYOUT_GENERAL, picture, 1, &copy);
  }
}
