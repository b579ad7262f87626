"""How well the discover methods do: on withheld members, and in people's judgement."""
