"""What people do. Each act declares its entry, its role, its sentence, its refusals and its effect."""
