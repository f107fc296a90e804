// Package deploy has no code. Its tests hold the dashboard and the alert rules here to a running server.
package deploy
