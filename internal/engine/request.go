package engine

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
)

// Role is the part that an input plays in a computation.
type Role string

// The roles. Jobs store these names.
const (
	RoleX       Role = "x"
	RoleY       Role = "y"
	RoleItems   Role = "items"
	RoleAgainst Role = "against" // the columns of a rectangle
	RoleCorpus  Role = "corpus"  // what a search searches
	RoleMatrix  Role = "matrix"  // a finished matrix
)

// Source is an input as a request gives it: its data, or else a reference.
type Source struct {
	Name, Label string
	Data        []byte
	Ref         string
}

// Request is a computation as it was sent.
type Request struct {
	// Kind is the last part of the endpoint's path, such as "matrix".
	Kind    string
	Options options.Values
	Sources map[Role][]Source
}

// Task is a request whose inputs are fixed by their content, whatever later happens to the corpora that they came from.
type Task struct {
	Kind    string
	Options options.Values
	// Inputs must not be changed: a corpus's are shared.
	Inputs map[Role][]object.Input
}

// A planner fills in the plan for a task's inputs.
type planner func(b *builder) error

// computation describes one kind of request.
type computation struct {
	roles []Role
	// corpora gives the role of the corpus that each option names.
	corpora map[string]Role
	// splits says that an archive, FASTA file or table that is a role's only input stands for its items.
	splits bool
	// read takes the computation's own options.
	read func(*options.Reader) planner
	// result is the type that its plan finishes with.
	result reflect.Type
}

var itemsFromCorpus = map[string]Role{"corpus": RoleItems}

var computations = map[string]computation{
	"ncd":     {roles: []Role{RoleX, RoleY}, read: readPair, result: reflect.TypeFor[api.Distance]()},
	"explain": {roles: []Role{RoleX, RoleY}, read: readExplain, result: reflect.TypeFor[api.Explanation]()},
	"sweep":   {roles: []Role{RoleX, RoleY, RoleItems}, corpora: itemsFromCorpus, read: readSweep, result: reflect.TypeFor[api.Sweep]()},
	"audit":   {roles: []Role{RoleItems}, corpora: itemsFromCorpus, splits: true, read: readAudit, result: reflect.TypeFor[api.Audit]()},
	"tree":    {roles: []Role{RoleItems, RoleMatrix}, corpora: itemsFromCorpus, splits: true, read: readTree, result: reflect.TypeFor[api.Tree]()},
	"matrix": {roles: []Role{RoleItems, RoleAgainst}, corpora: map[string]Role{"corpus": RoleItems, "against": RoleAgainst},
		splits: true, read: readMatrix, result: reflect.TypeFor[api.Matrix]()},
	"search": {roles: []Role{RoleItems, RoleCorpus}, corpora: map[string]Role{"corpus": RoleCorpus, "query_corpus": RoleItems},
		splits: true, read: readSearch, result: reflect.TypeFor[api.Search]()},
}

// NewResult returns a pointer to an empty result of a known kind of computation.
func NewResult(kind string) any { return reflect.New(computations[kind].result).Interface() }

// settings are a request's options, read.
type settings struct {
	computation
	planner     planner
	prepared    bool
	corpusNames map[Role]string
	ingest      ingest.Options
}

func readSettings(kind string, r *options.Reader) (settings, error) {
	s := settings{computation: computations[kind], corpusNames: map[Role]string{}}
	if s.read == nil {
		return s, fault.New(fault.NotFound, "unknown_computation", "this version of the server has no computation %q", kind)
	}
	r.Text("format", "") // the handlers' business, but known
	s.prepared = r.Choice("prepare", "auto", "none") == "auto"
	for option, role := range s.corpora {
		if r.Has(option) {
			s.corpusNames[role] = r.Text(option, "")
		}
	}
	if s.splits {
		s.ingest = ingest.ReadOptions(r)
	}
	s.planner = s.read(r)
	return s, r.Err()
}

// OptionNames returns the options that a kind of computation takes.
func OptionNames(kind string) []string {
	r := options.NewReader(nil)
	_, _ = readSettings(kind, r) // an unknown kind has no options
	return r.Known()
}

// roleNames say how each role is sent.
var roleNames = map[Role]string{
	RoleX: "x", RoleY: "y", RoleMatrix: "matrix", RoleItems: "files (items in JSON)",
	RoleAgainst: "against_files (against_items in JSON)", RoleCorpus: "corpus_files (corpus_items in JSON)",
}

func (s settings) checkRoles(request Request) error {
	for _, role := range slices.Sorted(maps.Keys(request.Sources)) {
		count := len(request.Sources[role])
		switch {
		case !slices.Contains(s.roles, role):
			taken := make([]string, len(s.roles))
			for i, role := range s.roles {
				taken[i] = roleNames[role]
			}
			return fault.New(fault.Invalid, "unexpected_input", "%s takes no %s; its inputs are: %s", request.Kind, roleNames[role], strings.Join(taken, ", "))
		case count > 1 && (role == RoleX || role == RoleY || role == RoleMatrix):
			return fault.New(fault.Invalid, "doubled_input", "%s is given %d times; send it once", role, count)
		case s.corpusNames[role] != "":
			return fault.New(fault.Invalid, "doubled_input", "both %s and the corpus %q are given; send one or the other", roleNames[role], s.corpusNames[role])
		}
	}
	return nil
}
