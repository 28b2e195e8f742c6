module github.com/genplay-dev/genplay

go 1.26

ignore node_modules

require (
	github.com/x448/float16 v0.8.4
	go.yaml.in/yaml/v3 v3.0.6
)
