"""What teaching needs: figures, explorers, quizzes, checks, grading and the site build."""
