package web_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// submit sends a job as another client would, and returns its id.
func (s *site) submit(computation string, body rig.Body) string {
	s.t.Helper()
	job, err := s.api().Submit("/v1/"+computation, body)
	must(s.t, err)
	return path.Base(job)
}

// submitEndless sends a job that takes hours on any machine.
func (s *site) submitEndless() string {
	s.t.Helper()
	inputs := make([][]byte, 1000)
	for i := range inputs {
		inputs[i] = testkit.DNA(i, 8000)
	}
	return s.submit("matrix?codec=ppmz", rig.Form(rig.Files("files", inputs)...))
}

func rowOfJob(id string) string { return `tr:has([href$="` + id + `"])` }

func TestTheListOfJobsFollowsTheServerOverARestart(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t, "--workers=1")
		s.store("essays", texts("%d.txt", 3, 0))
		ended, endless := s.submit("matrix?corpus=essays&codec=gzip", rig.Body{}), s.submitEndless()
		p := open(s, "/#jobs")
		p.Await(rowOfJob(ended), "Matrix of", "essays", "gzip")
		p.Await(rowOfJob(endless), "running")

		s.stop()
		p.Await(".waiting", "The server is away")
		s.start()
		_, err := s.api().Post("/v1/jobs/"+endless+"/cancel", rig.Body{})
		must(t, err)
		_, err = s.api().Send(http.MethodDelete, "/v1/jobs/"+ended, rig.Body{})
		must(t, err)
		added := s.submit("ncd", rig.Pair([]byte("one text"), []byte("another")))
		p.Await(rowOfJob(endless), "cancelled")
		p.Await(rowOfJob(added), "succeeded")
		p.expect("the deleted job is gone, and so is the notice", `!$(%q) && $('.waiting').hidden`, rowOfJob(ended))
		p.inspect("jobs")
		p.Click(rowOfJob(added) + ` [aria-label^="Delete"]`)
		p.Until(`!$(%q)`, rowOfJob(added))
	})
}

func TestAJobIsFollowedOverARestartAndCancelled(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t, "--workers=1")
		p := open(s, "/#jobs/"+s.submitEndless())
		p.Await(".state", "running")
		s.stop()
		p.Await(".waiting", "Waiting for the server")
		s.start()
		p.Await(".state")
		p.Click(".card .actions button")
		p.Await(".state", "cancelled")
	})
}

func TestThePageShowsOtherClientsJobs(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s, text := newSite(t), testkit.Text(1, 2000)
		inputs := [][]byte{text, testkit.Edited(1, text, 200), testkit.Text(2, 2000), testkit.Text(3, 2000)}
		many, pair := rig.Files("files", inputs), rig.Pair(inputs[0], inputs[1])
		p := open(s, "/")
		for _, job := range []struct {
			computation, shows string
			body               rig.Body
		}{
			{"tree?format=newick", `img[alt="The tree"]`, rig.Form(many...)},
			{"matrix?condensed=true", ".heatmap img", rig.Form(many...)},
			{"matrix", ".heatmap img", rig.Form(append(rig.Files("against_files", inputs[:2]), many...)...)},
			{"groups", ".pairs", rig.Form(many...)},
			{"overlap", ".passages .downloads", pair},
			{"ncd", ".verdict", pair},
		} {
			id := s.submit(job.computation, job.body)
			p.run(`location.hash = 'jobs/%s'`, id)
			p.Await("h1", id)
			p.Await(job.shows)
			p.Until(`!$('.waiting') && $$('img').every((image) => image.naturalWidth > 0)`)
			if problem := p.text(".problem"); problem != "" {
				t.Errorf("%s: %s", job.computation, problem)
			}
		}
		p.Reload()
		p.Await("main", "succeeded", "Nearly the same")
		p.inspect("job")
	})
}
