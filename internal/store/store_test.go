package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func put(t *testing.T, s *store.Store, corpus string, inputs ...object.Input) error {
	_, err := s.Put(t.Context(), corpus, store.Only(inputs...))
	return err
}

func usage(t *testing.T, s *store.Store) int64 {
	t.Helper()
	bytes, err := s.Usage(t.Context())
	testkit.Must(t, err)
	return bytes
}

// contents returns a corpus as label and data by name.
func contents(t *testing.T, s *store.Store, corpus string) map[string]string {
	t.Helper()
	_, members, err := s.Members(t.Context(), corpus, func(int64) error { return nil })
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	testkit.Must(t, err)
	if !slices.IsSortedFunc(members, func(a, b object.Input) int { return strings.Compare(a.Name, b.Name) }) {
		t.Fatal("members are out of order")
	}
	var digests []object.Digest
	for _, member := range members {
		digests = append(digests, member.Digest)
	}
	data, found := map[object.Digest][]byte{}, map[string]string{}
	testkit.Must(t, s.Read(t.Context(), digests, func(digest object.Digest, content []byte) error {
		data[digest] = content
		return nil
	}))
	for _, member := range members {
		found[member.Name] = member.Label + " " + string(data[member.Digest])
	}
	return found
}

func numbered(count int, content func(int) []byte) (inputs []object.Input) {
	for i := range count {
		inputs = append(inputs, object.New(strconv.Itoa(i), "", content(i)))
	}
	return inputs
}

func TestRandomChangesAgreeWithMaps(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s, random := testdb.Open(t, config), rand.New(rand.NewPCG(1, 2))
		model := map[string]map[string]string{}
		name := func() string {
			return []string{"a", "B", "é", "a/\x00'?"}[random.IntN(4)] + strconv.Itoa(random.IntN(40))
		}
		for range 120 {
			corpus := []string{"one", "two", "три"}[random.IntN(3)]
			switch random.IntN(8) {
			case 0:
				if err := s.DeleteCorpus(t.Context(), corpus); (err == nil) != (model[corpus] != nil) {
					t.Fatalf("deleting %s: %v", corpus, err)
				}
				delete(model, corpus)
			case 1, 2, 3:
				victim := name()
				if err := s.DeleteMember(t.Context(), corpus, victim); (err == nil) != (model[corpus][victim] != "") {
					t.Fatalf("deleting %q: %v", victim, err)
				}
				delete(model[corpus], victim)
			default:
				batch := map[string]object.Input{}
				for range 1 + random.IntN(150) {
					input := object.New(
						name(),
						strconv.Itoa(random.IntN(3)),
						bytes.Repeat([]byte("x"), random.IntN(200)),
					)
					batch[input.Name] = input
				}
				testkit.Must(t, put(t, s, corpus, slices.Collect(maps.Values(batch))...))
				if model[corpus] == nil {
					model[corpus] = map[string]string{}
				}
				for name, input := range batch {
					model[corpus][name] = input.Label + " " + string(input.Data)
				}
			}
			if got := contents(t, s, corpus); !maps.Equal(got, model[corpus]) {
				t.Fatalf("%s is %q, want %q", corpus, got, model[corpus])
			}
		}
		for corpus, members := range model {
			described, err := s.Corpus(t.Context(), corpus, 10)
			testkit.Must(t, err)
			size := len(strings.Join(slices.Collect(maps.Values(members)), "")) - 2*len(members)
			if int(described.Objects) != len(members) || int(described.Bytes) != size {
				t.Errorf("%+v, want %d objects of %d bytes", described, len(members), size)
			}
			testkit.Must(t, s.DeleteCorpus(t.Context(), corpus))
		}
		if left := usage(t, s); left != 0 {
			t.Errorf("%d bytes are left in an empty store", left)
		}
	})
}

func TestObjectsComeBackWholeAroundEachChunkEdge(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s, sizes := testdb.Open(t, config), []int{0, 1, 1<<20 - 1, 1 << 20, 1<<20 + 1, 3 << 20}
		inputs := numbered(len(sizes), func(i int) []byte { return testkit.Noise(i, sizes[i]) })
		testkit.Must(t, put(t, s, "edges", inputs...))
		found := contents(t, s, "edges")
		for _, input := range inputs {
			if found[input.Name] != " "+string(input.Data) {
				t.Errorf("an object of %d bytes came back changed", input.Size)
			}
		}
	})
}

func TestAnObjectIsStoredOnceAndLivesWhileAnythingHoldsIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s, ctx, input := testdb.Open(t, config), t.Context(), object.New("a", "", testkit.Noise(1, 100_000))
		testkit.Must(
			t,
			errors.Join(
				s.PutObject(ctx, input),
				s.PutObject(ctx, input),
				put(t, s, "one", input),
				put(t, s, "two", input),
			),
		)
		if used := usage(t, s); used > 101_000 {
			t.Errorf("one object takes %d bytes", used)
		}
		testkit.WantFault(t, s.DeleteObject(ctx, input.Digest), "object_in_use")
		testkit.Must(t, errors.Join(s.DeleteCorpus(ctx, "one"), s.DeleteMember(ctx, "two", "a")))
		_, err := s.Object(ctx, input.Digest)
		testkit.Must(t, errors.Join(err, s.DeleteObject(ctx, input.Digest)))
		_, err = s.Object(ctx, input.Digest)
		testkit.WantFault(t, err, "unknown_object")
		testkit.WantFault(t, s.Read(ctx, []object.Digest{input.Digest}, nil), "object_deleted")
	})
}

func TestAFailedPutChangesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		config.QuotaBytes = 200_000
		s := testdb.Open(t, config)
		testkit.Must(t, put(t, s, "kept", object.New("0", "", []byte("old"))))
		before, small := usage(t, s), numbered(300, func(i int) []byte { return fmt.Append(nil, i) })
		for _, corpus := range []string{"kept", "new"} {
			testkit.WantFault(t, put(t, s, corpus, append(slices.Clone(small), small[0])...), "doubled_name")
			testkit.WantFault(t, put(t, s, corpus, small[0], small[0]), "doubled_name")
			testkit.WantFault(
				t,
				put(t, s, corpus, numbered(300, func(i int) []byte { return testkit.Noise(i, 1000) })...),
				"quota_exceeded",
			)
		}
		if got := contents(
			t,
			s,
			"kept",
		); len(got) != 1 || got["0"] != " old" || contents(t, s, "new") != nil ||
			usage(t, s) != before {
			t.Errorf("left %q in %d bytes", got, usage(t, s))
		}
	})
}

func TestNamesMaySwapContents(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s := testdb.Open(t, config)
		testkit.Must(t, put(t, s, "c", numbered(200, func(i int) []byte { return fmt.Append(nil, i) })...))
		testkit.Must(t, put(t, s, "c", numbered(200, func(i int) []byte { return fmt.Append(nil, 199-i) })...))
		if got := contents(t, s, "c"); got["0"] != " 199" || got["199"] != " 0" {
			t.Error(got)
		}
	})
}

func TestALargeCorpusIsDeletedWhole(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s := testdb.Open(t, config)
		testkit.Must(t, put(t, s, "large", numbered(10_050, func(i int) []byte { return []byte{byte(i)} })...))
		testkit.Must(t, s.DeleteCorpus(t.Context(), "large"))
		if left := usage(t, s); left != 0 {
			t.Errorf("%d bytes are left", left)
		}
	})
}
