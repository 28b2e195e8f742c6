package launch

// This file describes a launch to editors, which complete and check a file by its JSON Schema.
//
// Parse has the last word. The schema leaves to it whether a number fits its type, whatever relates one field's size to
// another's, and repeated keys. It is stricter in one way: it offers and takes names in lower case only.

import (
	"maps"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// schemaKey is where a launch names its schema.
const schemaKey = "$schema"

type schema = map[string]any

// Schema is in draft 7, which most editors know. The site has it as launch.schema.json.
func Schema() map[string]any {
	root := record(schema{
		schemaKey: about("Where an editor finds this schema. genplay passes over it.", typed("string")),
		"kernel":  about("The kernel or shader to run. It may be left out if there is only one.", typed("string")),
		"global":  about("The work-items in one, two or three dimensions.", list(whole(1, maxID), 1, 3)),
		"local":   about("The size of a work-group, which must divide global.", list(whole(1, MaxGroupSize), 0, 3)),
		"offset":  about("The first global ID. Zeros by default.", list(whole(0, maxID), 0, 3)),
		"args":    about("An argument for each parameter.", schema{"type": "array", "items": argumentSchema()}),
		"draw":    about("For graphics shaders, in place of a range and arguments.", drawSchema()),
	})
	return with(root, schema{
		schemaKey:     "http://json-schema.org/draft-07/schema#",
		"$comment":    "Generated from core/internal/launch/schema.go by `make generate`. Do not edit.",
		"title":       "A launch for genplay run",
		"if":          given("draw"),
		"then":        noneOf("global", "local", "offset", "args"),
		"else":        given("global"),
		"definitions": definitions(),
	})
}

// definitions has the parts that stand in several places.
func definitions() schema {
	numberText := `A number, or a string with one as OpenCL C writes it: "0xff", "1.0f", "inf", "as_float(0x3f800000)".`
	components := list(named("number"), 1, 4)
	typedComponents := record(schema{"type": names("float", "int", "uint"), "data": components}, "type", "data")
	return schema{
		"type":    about("One of OpenCL's scalar types.", names(TypeNames[:]...)),
		"number":  about(numberText, schema{"type": []string{"number", "string"}}),
		"numbers": schema{"type": "array", "items": named("number"), "minItems": 1},
		"buffer":  bufferSchema(nil),
		"value": record(schema{
			"type": named("type"),
			"value": about("A scalar. A list is a vector, an array or a struct's bytes.",
				anyOf(named("number"), named("numbers"))),
		}, "type", "value"),
		"same": record(schema{
			"same": about("The number of the argument whose buffer this points into. A list goes on to a member.",
				anyOf(whole(0, maxID), list(whole(0, maxID), 1, 1+MaxStructDepth))),
			"offset": about("The byte of that buffer which it points to. 0 by default.", whole(0, MaxBytes)),
		}, "same"),
		"struct": record(schema{
			"struct": about("The members of a struct that is passed by value, without its padding.",
				list(anyOf(named("buffer"), named("value"), named("same"), named("struct"), typed("null")), 1, MaxMembers)),
		}, "struct"),
		"attribute": about("One to four components, filled up from (0, 0, 0, 1).", anyOf(components, typedComponents)),
	}
}

// bufferSchema may have more members than a buffer's own.
func bufferSchema(more schema) schema {
	return with(record(with(schema{
		"type":  named("type"),
		"count": about("The number of elements. Without data they are zeros.", whole(1, maxID)),
		"data":  about("The elements.", named("numbers")),
	}, more), "type"), anyOf(given("count"), given("data")))
}

// bindingSchemas describes a draw's bindings and its push constants.
func bindingSchemas(texture, sampler schema) (bindings, pushed schema) {
	place := schema{
		"name":    about("What the shader calls it, in place of set and binding.", typed("string")),
		"set":     about("The descriptor set. 0 by default.", whole(0, maxID)),
		"binding": about("The number in that set. A buffer that is reached only by its address has none.", whole(0, maxID)),
		"element": about("The index in an array of descriptors. 0 by default.", whole(0, maxID)),
	}
	addresses := schema{"addresses": about("Addresses of buffers, to be written over the data.", list(record(schema{
		"offset": about("The byte where the address goes.", whole(0, MaxBytes)),
		"of":     about("The index of the buffer among the bindings.", whole(0, MaxBindings-1)),
	}, "offset", "of"), 0, MaxBindings))}
	sampled := with(place, schema{"sampler": sampler})
	boundTexture := record(sampled)
	boundTexture["properties"] = with(boundTexture["properties"].(schema), texture["properties"].(schema))
	boundTexture["required"] = texture["required"]
	isPlaced := anyOf(given("binding"), given("name"))
	boundSampler := with(record(sampled, "sampler"), isPlaced)
	binding := anyOf(bufferSchema(with(place, addresses)), with(boundTexture, isPlaced), boundSampler)
	return list(binding, 0, MaxBindings), bufferSchema(addresses)
}

func argumentSchema() schema {
	local := record(schema{
		"local": about("The bytes of local memory.", whole(1, MaxBytes)),
		"type":  named("type"),
	}, "local")
	sampler := record(schema{"sampler": samplerSchema()}, "sampler")
	null := about("A null pointer.", typed("null"))
	return anyOf(named("buffer"), named("value"), named("struct"), named("same"), local,
		record(imageMembers(), "type", "image"), sampler, null)
}

func imageMembers() schema {
	var channelTypes []string
	for t, name := range TypeNames {
		if Type(t).Size() <= maxChannelBytes {
			channelTypes = append(channelTypes, name)
		}
	}
	const sizes = "The width, then whichever of height, depth and layers the image has."
	return schema{
		"type":       about("The type of each channel.", names(channelTypes...)),
		"image":      about(sizes, list(whole(1, maxImageSide), 1, 3)),
		"channels":   about("The channels of a pixel. rgba by default.", names(orderNames()...)),
		"normalized": about("8- or 16-bit integers stand for 0 to 1, or -1 to 1 if signed.", typed("boolean")),
		"data":       about("The channels of each pixel, row by row. Zeros by default.", named("numbers")),
	}
}

func samplerSchema() schema {
	sampler := record(schema{
		"addressing": about("What lies outside the image. none by default.", names(images.AddressingNames[:]...)),
		"filter":     about("nearest by default.", names(images.FilterNames[:]...)),
		"normalized": about("Coordinates run from 0 to 1, as repeating needs.", typed("boolean")),
	})
	return with(sampler, schema{
		"if":   having("addressing", names(images.AddressingNames[images.Repeat:]...)),
		"then": having("normalized", schema{"const": true}),
	})
}

func drawSchema() schema {
	texture := record(with(imageMembers(), schema{
		"data":    about(`The pixels, or "pattern" for a test picture.`, anyOf(named("numbers"), names("pattern"))),
		"array":   about("Makes the last size a count of layers.", typed("boolean")),
		"cube":    about("Makes a cube map, whose last size counts the faces: +x, -x, +y, -y, +z, -z.", typed("boolean")),
		"samples": about("Makes a multisampled texture, whose last size counts the samples.", whole(2, maxSamples)),
		"mipmaps": about("true to have the smaller levels made, or a list of their data.",
			anyOf(typed("boolean"), schema{"type": "array", "items": orNull(named("numbers"))})),
	}), "type", "image")
	sampler := record(schema{
		"addressing": about("What lies outside the texture. repeat by default.", names(images.AddressingNames[images.Clamp:]...)),
		"filter":     about("nearest by default.", names(images.FilterNames[:]...)),
		"mipFilter":  about("How a level is chosen. By default as filter says.", names(mipFilterNames[:]...)),
		"compare":    about("When a reference passes against a texel. less_or_equal by default.", names(comparisonNames[:]...)),
	})
	attributes := list(named("attribute"), 0, MaxAttributes)
	buffers := list(orNull(named("buffer")), 0, MaxResources)
	bindings, pushed := bindingSchemas(texture, sampler)
	return record(schema{
		"bindings":      about("The buffers, textures and samplers of shaders in GLSL or SPIR-V.", bindings),
		"pushConstants": about("Their push constants.", pushed),
		"uniforms": about("Their uniforms by name, each a number or a list of them.", schema{
			"type": "object", "additionalProperties": schema{"type": []string{"number", "string", "boolean", "array", "null"}},
		}),
		"size":            about("The width and height of the render targets.", list(whole(1, MaxTargetSide), 2, 2)),
		"vertices":        about("Each vertex is a list of attributes.", list(attributes, 0, MaxVertices)),
		"runtimeValues":   about("The buffer of runtime values.", named("buffer")),
		"constantBuffers": about("Constant buffers by number, with null for one that is not used.", buffers),
		"buffers":         about("Writable buffers by number, with null for one that is not used.", buffers),
		"textures":        about("Textures by number.", list(orNull(texture), 0, MaxResources)),
		"samplers":        about("Samplers by number.", list(orNull(sampler), 0, sampling.MaxSamplers)),
		"depthTest":       about("Keeps a pixel only if it is nearer than what is there.", typed("boolean")),
		"vertexShader":    about("Its name, if the module has several.", typed("string")),
		"positions": about("Each vertex's position, where no vertex shader gives it.",
			list(named("attribute"), 0, MaxVertices)),
		"domainPoints":   about("A domain shader's points, as u, v and w.", list(list(named("number"), 1, 3), 0, MaxVertices)),
		"patchConstants": about("The constants of a domain shader's patch.", attributes),
		"factors":        about("That patch's tessellation factors.", list(named("number"), 0, len(Draw{}.Factors))),
		"groups":         about("A compute shader's thread groups.", list(whole(1, MaxGroups), 1, 3)),
	})
}

// record is an object with these members and no others. As in Parse, null stands for one that is left out.
func record(members schema, required ...string) schema {
	properties := schema{}
	for key, member := range members {
		properties[key] = orNull(member.(schema))
	}
	for _, key := range required {
		properties[key] = members[key]
	}
	s := schema{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		s["required"] = required
	}
	return s
}

// orNull keeps the description outermost, where an editor looks for it.
func orNull(s schema) schema {
	inner := maps.Clone(s)
	delete(inner, "description")
	outer := anyOf(inner, typed("null"))
	if s["description"] != nil {
		outer["description"] = s["description"]
	}
	return outer
}

// whole is an integer. As any number, it may be written as a string.
func whole(least, most int) schema {
	return schema{"type": []string{"integer", "string"}, "minimum": least, "maximum": most}
}

func list(items schema, fewest, most int) schema {
	return schema{"type": "array", "items": items, "minItems": fewest, "maxItems": most}
}

func having(key string, value schema) schema {
	return schema{"required": []string{key}, "properties": schema{key: value}}
}

func given(key string) schema { return having(key, schema{"not": typed("null")}) }

func noneOf(keys ...string) schema {
	properties := schema{}
	for _, key := range keys {
		properties[key] = typed("null")
	}
	return schema{"properties": properties}
}

// with adds more keywords to a schema.
func with(s, more schema) schema {
	merged := maps.Clone(s)
	maps.Copy(merged, more)
	return merged
}

func about(description string, s schema) schema { return with(s, schema{"description": description}) }
func typed(name string) schema                  { return schema{"type": name} }
func named(definition string) schema            { return schema{"$ref": "#/definitions/" + definition} }
func names(choices ...string) schema            { return schema{"enum": choices} }
func anyOf(choices ...schema) schema            { return schema{"anyOf": choices} }
