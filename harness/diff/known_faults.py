def known_fault(found):
    return None
