from ..visit import View

VIEW = View("Learning", lambda visit: "")
