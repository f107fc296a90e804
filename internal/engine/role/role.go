// Package role names the parts that inputs play in computations, and says how each is sent.
package role

// Role is the part that an input plays.
type Role struct {
	// Name is stored with jobs.
	Name string
	// Part is the name of its parts in a form, and Key its key in JSON.
	Part, Key string
	// Single is set for a role that takes one input. A form can give that as a reference, in the field Part+"_ref".
	Single bool
}

// The roles. Each is also in All, and in the schemas Inputs and Form of openapi.yaml.
var (
	X     = Role{Name: "x", Part: "x", Key: "x", Single: true}
	Y     = Role{Name: "y", Part: "y", Key: "y", Single: true}
	Items = Role{Name: "items", Part: "files", Key: "items"}
	// Against is the columns of a rectangle.
	Against = Role{Name: "against", Part: "against_files", Key: "against_items"}
	// Corpus is what a search searches.
	Corpus = Role{Name: "corpus", Part: "corpus_files", Key: "corpus_items"}
	// Given is a template, which counts for nothing.
	Given = Role{Name: "given", Part: "given", Key: "given"}
	// Labels is a table of names and labels for the items.
	Labels = Role{Name: "labels_file", Part: "labels_file", Key: "labels_file", Single: true}
	// Matrix is a finished matrix.
	Matrix = Role{Name: "matrix", Part: "matrix", Key: "matrix", Single: true}
)

// All lists the roles.
var All = []Role{X, Y, Items, Against, Corpus, Given, Matrix, Labels}

func (r Role) String() string { return r.Name }

// AsSent names the role as users know it.
func (r Role) AsSent() string {
	if r.Part == r.Key {
		return r.Part
	}
	return r.Part + " (" + r.Key + " in JSON)"
}

// Named returns the role that has a name.
func Named(name string) (Role, bool) { return find(func(r Role) bool { return r.Name == name }) }

// OfPart returns the role of a form's part.
func OfPart(part string) (Role, bool) { return find(func(r Role) bool { return r.Part == part }) }

// OfKey returns the role of a key in JSON.
func OfKey(key string) (Role, bool) { return find(func(r Role) bool { return r.Key == key }) }

func find(matches func(Role) bool) (Role, bool) {
	for _, r := range All {
		if matches(r) {
			return r, true
		}
	}
	return Role{}, false
}
