"""Flip xiangqi: banqi's face-down pieces with xiangqi's moves, by the rules of PiuPiu Games' 激戰象棋."""
