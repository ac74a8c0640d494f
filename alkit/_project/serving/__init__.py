"""Which text a person sees next: the queue, and the audit."""
