import dataclasses


@dataclasses.dataclass
class Case:
    """One unit of work: its seconds without and with thunks, and what it did."""

    name: str
    plain: float
    paying: float
    returns: float
    indirect: float
    calls: int = 0
    bytes_read: int = 0
    bytes_written: int = 0

    @property
    def cost(self) -> float:
        return self.paying / self.plain - 1
