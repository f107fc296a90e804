package api_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/ncdserver/ncdserver/api"
)

// This needs a server at the address, as `ncdserver` starts one.
func ExampleClientWithResponses() {
	withToken := api.WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+os.Getenv("NCD_TOKEN"))
		return nil
	})
	client, err := api.NewClientWithResponses("http://127.0.0.1:8080", withToken)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := client.NCDWithResponse(context.Background(), &api.NCDParams{Codec: new("mix")}, api.PairInputs{
		X: api.Input{Text: new("The quick brown fox jumps over the lazy dog.")},
		Y: &api.Input{Text: new("The quick brown fox jumped over the lazy dogs.")},
	})
	// A refusal is no error to the client: it is a reply without a result.
	switch {
	case err != nil:
		log.Fatal("the server was not reached: ", err)
	case reply.ApplicationProblemJSONDefault != nil:
		problem := reply.ApplicationProblemJSONDefault
		log.Fatalf("refused with %d %s: %s", problem.Status, problem.Code, problem.Detail)
	case reply.JSON200 == nil:
		log.Fatal("something else answered, such as a proxy: ", reply.Status())
	}
	for _, warning := range reply.JSON200.Warnings {
		fmt.Println("warning:", warning.Message)
	}
	fmt.Printf("%.2f, reliable: %v\n", reply.JSON200.NCD, reply.JSON200.Reliable)
}
