"""Set-up without its screens: profiles, remembered cameras, the seating, advice and the calibration routine."""
