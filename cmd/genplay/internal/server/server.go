// Package server serves the files of the built site, and nothing else.
package server

import (
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// Handler answers GET and HEAD with the site's files. It lists no directory.
func Handler(site fs.FS) http.Handler {
	files := http.FileServerFS(site)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if !isFile(site, name) && !isFile(site, path.Join(name, "index.html")) {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", cachePolicy(name))
		files.ServeHTTP(w, r)
	})
	return mux
}

func isFile(site fs.FS, name string) bool {
	info, err := fs.Stat(site, name)
	return err == nil && !info.IsDir()
}

func cachePolicy(name string) string {
	// An asset's name holds a hash of its content, and clang's directory its version.
	if strings.HasPrefix(name, "assets/") || strings.HasPrefix(name, "clang/") {
		return "max-age=31536000, immutable"
	}
	return "no-cache"
}
