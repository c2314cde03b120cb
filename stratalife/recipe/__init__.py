"""The settings that reproduce a figure, their TOML form and the presets."""
