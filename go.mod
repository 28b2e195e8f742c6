module github.com/genplay-dev/genplay

go 1.26
