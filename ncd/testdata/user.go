// Command user is a program in another module.
package main

import (
	"context"
	"fmt"

	"github.com/ncdserver/ncdserver/ncd"
)

func main() {
	result, err := ncd.Distance(context.Background(), []byte("one text"), []byte("one text"))
	fmt.Print(result.NCD, result.Reliable, err)
}
