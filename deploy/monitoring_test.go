package deploy

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAlertRules(t *testing.T) {
	run(t, nil, testkit.Tool(t, "promtool"), "test", "rules", "prometheus/alerts_test.yml")
	cases := read(t, "prometheus/alerts_test.yml")
	alerts := regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(read(t, "prometheus/alerts.yml"), -1)
	for _, alert := range alerts {
		if !strings.Contains(cases, strconv.Quote(alert[1])) {
			t.Errorf("no case fires %s", alert[1])
		}
	}
}

func TestMonitoringAWorkingServer(t *testing.T) {
	promtool, s := testkit.Tool(t, "promtool"), startStack(t)
	for seed, name := range []string{"a", "b", "c"} {
		call(
			t,
			http.MethodPut,
			s.server+"/v1/corpora/texts/objects/"+name,
			string(testkit.Text(seed, 2000)),
			http.StatusCreated,
		)
	}

	queries := dashboardQueries(t)
	eventually(t, func() string {
		s.work(t)
		queries = slices.DeleteFunc(queries, func(query string) bool { return s.hasData(t, query) })
		if len(queries) > 0 {
			return "these panels stay empty:\n" + strings.Join(queries, "\n")
		}
		return ""
	})

	metrics := call(t, http.MethodGet, s.server+"/metrics", "", http.StatusOK)
	run(t, metrics, promtool, "check", "metrics")
	for _, name := range regexp.MustCompile(`ncd_\w+`).FindAllString(read(t, "prometheus/alerts.yml"), -1) {
		if !strings.Contains(string(metrics), "# TYPE "+name+" ") {
			t.Errorf("the alerts use %s, which the server does not report", name)
		}
	}
	manual := read(t, "../docs/deploy.md")
	for _, name := range regexp.MustCompile(`# TYPE (ncd_\w+)`).FindAllStringSubmatch(string(metrics), -1) {
		if !strings.Contains(manual, "`"+name[1]+"`") {
			t.Errorf("docs/deploy.md does not list %s", name[1])
		}
	}
}

// work sends a reliable pair, an unreliable one, a bad request, and a matrix as a call and as a job.
func (s stack) work(t *testing.T) {
	const pair = `{"x": {"ref": "texts/a"}, "y": {"ref": "texts/b"}}`
	call(t, http.MethodPost, s.server+"/v1/ncd", pair, http.StatusOK)
	call(t, http.MethodPost, s.server+"/v1/ncd?codec=gzip", `{"x": {"text": "a"}, "y": {"text": "b"}}`, http.StatusOK)
	call(t, http.MethodPost, s.server+"/v1/ncd?codec=none", pair, http.StatusBadRequest)
	call(t, http.MethodPost, s.server+"/v1/matrix", `{"corpus": "texts"}`, http.StatusOK)
	call(t, http.MethodPost, s.server+"/v1/matrix", `{"corpus": "texts"}`, http.StatusAccepted)
}

func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct {
			Title, Type string
			Targets     []struct{ Expr string }
		}
	}
	if err := json.Unmarshal(
		[]byte(read(t, "grafana/dashboards/ncdserver.json")),
		&dashboard,
	); err != nil ||
		len(dashboard.Panels) == 0 {
		t.Fatalf("the dashboard has no panels: %v", err)
	}
	for _, panel := range dashboard.Panels {
		if panel.Type != "row" && len(panel.Targets) == 0 {
			t.Errorf("panel %q has no query", panel.Title)
		}
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	return queries
}

// hasData reports whether a query gives a number.
func (s stack) hasData(t *testing.T, query string) bool {
	type series struct{ Value [2]any }
	var answer struct{ Data struct{ Result []series } }
	if err := json.Unmarshal(
		call(t, http.MethodGet, s.prometheus+"/api/v1/query?query="+url.QueryEscape(query), "", http.StatusOK),
		&answer,
	); err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(answer.Data.Result, func(found series) bool { return found.Value[1] != "NaN" })
}
