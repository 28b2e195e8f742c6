module github.com/genplay-dev/genplay

go 1.26

ignore node_modules
