package ncdserver

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ncdserver/ncdserver/"

// layers lists the module's folders from the bottom up. A package belongs to the longest entry that holds it, and may
// import only its own layer and those below.
var layers = [][]string{
	{"api", "internal"}, // small helpers such as fault and options, which stand directly in internal
	{"internal/codecs"},
	{"internal/analysis", "internal/input/reading"}, // reading has the records and doubts that warnings are made of
	{"internal/input"},
	{"internal/engine/object", "internal/engine/role", "internal/engine/pool", "internal/engine/cache"},
	{"internal/store"},
	{"internal/engine/plan"},
	{"internal/engine/compute"},
	{"internal/engine"},
	{"internal/engine/jobs", "internal/engine/metrics"},
	{"internal/render", "internal/web", "ncd"},
	{"internal/handlers"},
	{"cmd", "deploy"},
	{"internal/testkit"},
	{"bench"},
}

var (
	servers   = []string{"github.com/go-chi", "github.com/prometheus", module + "api", module + "internal/handlers"}
	databases = []string{"database/sql", "github.com/riverqueue", "github.com/jackc", "modernc.org"}
)

// unreachable lists what the packages in each folder may not import, even through others.
var unreachable = map[string][]string{
	"internal/codecs":         slices.Concat(servers, databases, []string{"net/http"}),
	"internal/analysis":       slices.Concat(servers, databases, []string{"net/http"}),
	"internal/input":          slices.Concat(servers, databases),
	"internal/engine/compute": slices.Concat(servers, databases),
	"internal/render":         slices.Concat(servers, databases, []string{module + "internal/engine"}),
	"ncd":                     slices.Concat(servers, databases),
	"api":                     {"github.com/go-chi", "github.com/prometheus", module + "internal"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func layerOf(t *testing.T, path string) int {
	found, longest := -1, ""
	for layer, folders := range layers {
		for _, folder := range folders {
			if within(path, module+folder) && len(folder) > len(longest) {
				found, longest = layer, folder
			}
		}
	}
	if found < 0 {
		t.Errorf("%s is in no layer", path)
	}
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Dir,Imports,Deps", "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for packages := json.NewDecoder(bytes.NewReader(listed)); packages.More(); {
		var p struct {
			ImportPath, Dir string
			Imports, Deps   []string
		}
		if err := packages.Decode(&p); err != nil {
			t.Fatal(err)
		}
		// Reading the folder makes go test run this again once a file in it has changed.
		if _, err := os.ReadDir(p.Dir); err != nil {
			t.Fatal(err)
		}
		for _, imported := range p.Imports {
			if strings.HasPrefix(imported, module) && layerOf(t, imported) > layerOf(t, p.ImportPath) {
				t.Errorf("%s imports %s, which is above it", p.ImportPath, imported)
			}
			if within(p.ImportPath, module+"cmd/ncdserver/cli") && within(imported, module+"internal/store") {
				t.Errorf("the commands import %s, and must go through the handlers", imported)
			}
		}
		for folder, barred := range unreachable {
			for _, dependency := range p.Deps {
				isBarred := slices.ContainsFunc(barred, func(b string) bool { return within(dependency, b) })
				if within(p.ImportPath, module+folder) && isBarred {
					t.Errorf("%s depends on %s", p.ImportPath, dependency)
				}
			}
		}
	}
}
