// Takes the place of the theme's 1.5 MB of icons. Its style sheet draws the same ones from a font.
