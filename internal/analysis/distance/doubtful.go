package distance

// Doubtful reports whether InputWarnings has anything to say of the subject. It spares a vast set the list of them all.
func (s *Subject) Doubtful() bool {
	return s.Compressed != "" || s.Bytes == 0 || len(s.Doubts) > 0 || s.isMostlyMissing()
}
