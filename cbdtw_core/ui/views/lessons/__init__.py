"""The steps of the lessons: a module a lesson, and a function a step."""
