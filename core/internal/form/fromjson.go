package form

// This file fills in a form from the "launch" of a link, a demo or an example. That is the JSON which `genplay run`
// takes, or a form's own, or a mixture: {"type": "int", "count": 8, "values": "1, 2, ..."}.
//
// Nothing is checked here. What is wrong goes into its field as it was written, and is refused when the form is run,
// where the user can mend it.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

type object = map[string]any

// FromJSON returns nil for what a form cannot show: anything but an object.
func FromJSON(text json.RawMessage) *Form {
	written := decode(text)
	if written == nil {
		return nil
	}
	f := &Form{
		Global: spell(written["global"], times),
		Local:  spell(written["local"], times),
		Offset: spell(written["offset"], comma),
		Args:   []Argument{},
	}
	for _, value := range listOf(written["args"]) {
		f.Args = append(f.Args, nestedArgumentFrom(value, 0))
	}
	if draw, isObject := written["draw"].(object); isObject {
		f.Draw = drawFrom(draw)
	}
	return f
}

func decode(text json.RawMessage) (written object) {
	if len(text) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber() // a number keeps its digits
	if decoder.Decode(&written) != nil {
		return nil
	}
	return written
}

// What stands between sizes, between values, and between the components of an attribute.
const (
	times = " × "
	comma = ", "
	space = " "
)

func listOf(value any) []any {
	list, _ := value.([]any)
	return list
}

// spell writes a string or a number, or a list of those. Anything else is left out.
func spell(value any, separator string) string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var words []string
	for _, item := range items {
		switch item := item.(type) {
		case string:
			words = append(words, item)
		case json.Number:
			words = append(words, item.String())
		}
	}
	return strings.Join(words, separator)
}

// member spells the first of these members that is given.
func member(o object, keys ...string) string {
	for _, key := range keys {
		if o[key] != nil {
			return spell(o[key], comma)
		}
	}
	return ""
}

// choice spells a member that is one of some names, which a launch may write in any case.
func choice(o object, key, absent string) string {
	return cmp.Or(strings.ToLower(member(o, key)), absent)
}

// nestedArgumentFrom reads an argument of a kernel, or a member at some depth.
func nestedArgumentFrom(value any, depth int) Argument {
	o, isObject := value.(object)
	members := slices.Concat(listOf(o["struct"]), listOf(o["members"]))
	switch {
	case value == nil:
		return Argument{Kind: Buffer, Type: NullPointer}
	case !isObject:
		return Argument{Kind: Value, Values: spell(value, comma)}
	case o["same"] != nil:
		return Argument{Kind: Buffer, Type: SameAs, Count: member(o, "offset"), Values: spell(o["same"], ".")}
	case len(members) > 0 && depth < launch.MaxStructDepth:
		arg := Argument{Kind: Struct}
		for _, value := range members {
			arg.Members = append(arg.Members, nestedArgumentFrom(value, depth+1))
		}
		return arg
	}
	return argumentFrom(o)
}

func argumentFrom(o object) Argument {
	kind := Kind(member(o, "kind"))
	sampler, isSampler := o["sampler"].(object)
	switch {
	case kind == Image || kind == Sampler:
		return Argument{Kind: kind, Type: member(o, "type"), Count: member(o, "count"), Values: member(o, "values")}
	case o["image"] != nil:
		size := spell(o["image"], times)
		return Argument{Kind: Image, Type: imageFormatFrom(o), Count: size, Values: member(o, "values", "data")}
	case isSampler:
		mode := choice(sampler, "addressing", "none")
		if sampler["normalized"] == true {
			mode += normalizedSuffix
		}
		return Argument{Kind: Sampler, Type: choice(sampler, "filter", "nearest"), Values: mode}
	case kind == Local || o["local"] != nil:
		return Argument{Kind: Local, Count: member(o, "local", "count")}
	case kind == Value || o["value"] != nil:
		values := member(o, "values", "data", "value")
		return Argument{Kind: Value, Type: member(o, "type"), Count: member(o, "count"), Values: values}
	}
	return Argument{Kind: Buffer, Type: member(o, "type"), Count: member(o, "count"), Values: member(o, "values", "data")}
}

func imageFormatFrom(o object) string {
	element := member(o, "type")
	for name, stored := range normalizedElements {
		if o["normalized"] == true && stored.String() == element {
			element = name
		}
	}
	return element + " " + choice(o, "channels", "rgba")
}

var drawFields = []string{
	"size", "groups", "vertexShader", "depthTest", "vertices", "positions", "domainPoints", "patchConstants", "factors",
}

func drawFrom(o object) *Draw {
	d := &Draw{Fields: map[string]string{}, Resources: map[string]Resource{}}
	fields, isForm := o["fields"].(object)
	if !isForm {
		fields = o
	}
	for _, key := range drawFields {
		if value, given := fields[key]; given {
			d.Fields[key] = drawFieldFrom(key, value)
		}
	}
	resources, isForm := o["resources"].(object)
	if !isForm {
		resources = resourcesByKey(o)
	}
	for key, value := range resources {
		if resource, isObject := value.(object); isObject {
			list, _ := firstStep(key)
			d.Resources[key] = resourceFrom(resourceKinds[list], resource)
		}
	}
	if uniforms, given := o["uniforms"].(object); given {
		d.Uniforms = map[string]string{}
		for name, value := range uniforms {
			// A matrix may be a list of columns, and a number true or false. It has been read from JSON.
			text, _ := json.Marshal(value)
			d.Uniforms[name] = strings.NewReplacer("[", "", "]", "", `"`, "", ", ", comma, ",", space).Replace(string(text))
		}
	}
	return d
}

// resourcesByKey takes a draw's lists apart: {"textures": [a, b]} gives {"textures[0]": a, "textures[1]": b}.
func resourcesByKey(draw object) object {
	resources := object{}
	for list := range resourceKinds {
		members, isList := draw[list].([]any)
		if !isList {
			resources[list] = draw[list]
		}
		for i, member := range members {
			resources[ResourceKey(list, i)] = member
		}
	}
	return resources
}

func resourceFrom(kind Kind, o object) Resource {
	r := Resource{Argument: argumentFrom(o), More: object{}}
	if kind == Sampler && o["kind"] == nil {
		r.Argument = Argument{Kind: Sampler, Type: choice(o, "filter", "nearest"), Values: choice(o, "addressing", "repeat")}
	}
	if more, isForm := o["more"].(object); isForm {
		r.More = more
		return r
	}
	for _, key := range [...]string{"mipmaps", "array", "cube", "samples", "mipFilter", "compare"} {
		if o[key] != nil {
			r.More[key] = o[key]
		}
	}
	return r
}

// drawFieldFrom is the inverse of fieldValue.
func drawFieldFrom(key string, value any) string {
	rows, isList := value.([]any)
	switch {
	case value == true:
		return "true"
	case !isList || key == "size" || key == "groups":
		return spell(value, times)
	case key == "factors":
		return spell(value, space)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		if key == "vertices" {
			lines[i] = spellVertex(listOf(row))
		} else {
			lines[i] = spellAttribute(row)
		}
	}
	return strings.Join(lines, "\n")
}

// spellVertex gives a vertex without attributes a bar, since an empty line would be no vertex.
func spellVertex(attributes []any) string {
	parts := make([]string, len(attributes))
	for i, attribute := range attributes {
		parts[i] = spellAttribute(attribute)
	}
	return cmp.Or(strings.Join(parts, " | "), "|")
}

func spellAttribute(value any) string {
	if typed, isObject := value.(object); isObject {
		return member(typed, "type") + " " + spell(typed["data"], space)
	}
	return spell(value, space)
}
