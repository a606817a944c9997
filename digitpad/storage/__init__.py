"""Every file format: datasets, models, pictures, lessons, taught digits and exports."""
