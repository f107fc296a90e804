package ncd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ncdserver/ncdserver/ncd"
)

func ExampleGroups() {
	tickets := []ncd.Item{
		{Name: "first", Data: []byte("The export button does nothing when the table has over 900 rows.")},
		{Name: "other", Data: []byte("Please let us choose which day of the week the calendar starts on.")},
		{Name: "again", Data: []byte("The export button does nothing when the table has over 900 rows. Any news?")},
	}
	result, err := ncd.Groups(context.Background(), tickets, ncd.Threshold(0.4))
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range result.Groups {
		fmt.Println(group.Names, "keep", group.Representative)
	}
	// Output: [first again] keep again
}
