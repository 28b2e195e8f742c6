package main

// This file turns Go types into TypeScript. Reflection gives their JSON Schema, Go's source their comments and
// constants, and json-schema-to-typescript the text.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/genplay-dev/genplay/core/run"
)

// typeScript declares an interface for each struct that root leads to. A type is named as in Go, with a capital,
// unless names has another name for it.
func typeScript(root any, names map[string]string, adjust func(jsonschema.Definitions)) (string, error) {
	t := translator{names: names, owners: map[string]reflect.Type{}, sources: sources{}}
	reflector := jsonschema.Reflector{Anonymous: true, Namer: t.name, Mapper: t.special, LookupComment: t.comment}
	schema := reflector.Reflect(root)
	if t.clash != nil {
		return "", t.clash
	}
	adjust(schema.Definitions)
	for _, definition := range schema.Definitions {
		if definition.Properties == nil {
			continue
		}
		for _, property := range definition.Properties.FromOldest() {
			// A reference with a comment beside it would be taken for a new type.
			if property.Ref != "" && property.Description != "" {
				property.AllOf = []*jsonschema.Schema{{Ref: property.Ref}}
				property.Ref = ""
			}
		}
	}
	schema.Title = rootName
	input, err := json.Marshal(schema)
	if err != nil {
		return "", err
	}
	text, err := filter(input, "json2ts", "--bannerComment=", "--no-format")
	return tidy(string(text)), err
}

// rootName is that of the interface that only gathers the others.
const rootName = "Root"

var (
	rootInterface  = regexp.MustCompile(`(?s)export interface ` + rootName + ` \{.*?\n\}\n`)
	lengthTags     = regexp.MustCompile(`(?: +\* *\n)? +\* @minItems \d+\n +\* @maxItems \d+\n`)
	declarationEnd = regexp.MustCompile(`\}\n(export |/\*\*\n? ?\*? [A-Z])`)
	oneLineComment = regexp.MustCompile(`/\*\*\n \* (.*)\n \*/`)
)

// tidy drops the root and the lengths that a tuple shows anyway, and puts a short comment on one line.
func tidy(text string) string {
	text = rootInterface.ReplaceAllString(text, "")
	text = lengthTags.ReplaceAllString(text, "")
	text = oneLineComment.ReplaceAllString(text, "/** $1 */")
	return declarationEnd.ReplaceAllString(text, "}\n\n$1")
}

type translator struct {
	names   map[string]string
	sources sources
	// owners has the type that each name was given to, and clash reports a name that two wanted.
	owners map[string]reflect.Type
	clash  error
}

func (t *translator) name(goType reflect.Type) string {
	if goType.Name() == "" {
		return ""
	}
	name := cmp.Or(t.names[goType.String()], strings.ToUpper(goType.Name()[:1])+goType.Name()[1:])
	owner := t.owners[name]
	if owner != nil && owner != goType {
		t.clash = fmt.Errorf("%v and %v would both be called %s: rename one", owner, goType, name)
	}
	t.owners[name] = goType
	return name
}

// comment starts a type's own comment with the name that it has in TypeScript.
func (t *translator) comment(goType reflect.Type, field string) string {
	text := t.sources.comment(goType, field)
	if rest, startsWithName := strings.CutPrefix(text, goType.Name()+" "); startsWithName && field == "" {
		return t.name(goType) + " " + rest
	}
	return text
}

// special has the types that reflection alone would get wrong.
func (t *translator) special(goType reflect.Type) *jsonschema.Schema {
	switch {
	case goType.Kind() == reflect.String && goType.PkgPath() != "":
		return &jsonschema.Schema{Type: "string", Enum: t.sources.constants(goType)}
	case goType == reflect.TypeFor[[]*run.Buffer]():
		return spelled("(Contents | null)[]")
	case goType == reflect.TypeFor[run.Floats]():
		return spelled("(number | string)[]")
	case goType == reflect.TypeFor[[]*float64]():
		return spelled("(number | null)[]")
	case goType == reflect.TypeFor[map[string]any](), goType == reflect.TypeFor[json.RawMessage]():
		return spelled("Record<string, unknown>")
	}
	return nil
}

// spelled is the schema that becomes this TypeScript.
func spelled(text string) *jsonschema.Schema {
	return &jsonschema.Schema{Extras: map[string]any{"tsType": text}}
}
