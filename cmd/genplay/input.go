package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes bounds what is read, so that an endless input ends in an error.
const maxFileBytes = 256 << 20

// source is a text that the user named.
type source struct {
	name, text string
}

// readFile reads a file, or standard input for "-".
func readFile(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileBytes>>20)
	}
	return data, err
}

func readSource(path string) (source, error) {
	data, err := readFile(path)
	if err != nil {
		return source{}, err
	}
	return decodeSource(path, data)
}

// decodeSource takes text in UTF-8, or in the encoding that its byte-order mark names.
func decodeSource(path string, data []byte) (source, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if path == "-" {
		path = "<stdin>"
	}
	return source{name: path, text: string(text)}, err
}
