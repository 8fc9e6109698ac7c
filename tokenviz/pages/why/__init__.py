"""Why: why does it split like that, and why not another way?"""
