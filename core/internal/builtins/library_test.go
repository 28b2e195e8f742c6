package builtins

import (
	"strings"
	"testing"
)

func TestEveryFunctionOfTheLibraryIsFound(t *testing.T) {
	for _, text := range strings.Split(libraryText, "\n\n")[1:] {
		name := text[strings.IndexByte(text, '@')+1 : strings.IndexByte(text, '(')]
		if libraryFunction(name) != text {
			t.Errorf("%s is not found", name)
		}
		if libraryFunction(name+"!") != "" {
			t.Errorf("%s! is found", name)
		}
	}
}
